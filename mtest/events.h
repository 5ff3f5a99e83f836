/* Sends the events of protocol.h. */
#ifndef MTEST_EVENTS_H
#define MTEST_EVENTS_H

#include <stdbool.h>

void mtest_events_enable(void);
bool mtest_events_enabled(void);

/* The fields are strings, ended by a null pointer. Both do nothing unless events are enabled.
 * The first writes at once, and is safe in a signal handler and in any thread. The second is for
 * the main thread, and waits for mtest_events_flush: each write wakes the launcher. */
__attribute__((sentinel)) void mtest_event(const char *name, ...);
__attribute__((sentinel)) void mtest_event_later(const char *name, ...);
void mtest_events_flush(void);

struct mtest_digits {
    char text[24];
};

/* Safe in a signal handler, as printf is not. Base 16 has the prefix 0x. */
struct mtest_digits mtest_digits(unsigned long long value, unsigned base);

#endif
