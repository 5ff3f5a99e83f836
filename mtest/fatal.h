/* Errors after which this rank cannot go on, and the calls that raise them. */
#ifndef MTEST_FATAL_H
#define MTEST_FATAL_H

#include <stddef.h>

/* Says why there is no verdict: as an event for the runner, or else on standard error. The cause
 * is that of protocol.h, or "". */
void mtest_say_fatal(const char *message, const char *cause);

/* For a fault in the user's set-up, which ends the whole run. Says so and ends the job. */
__attribute__((format(printf, 1, 2))) _Noreturn void mtest_fatal(const char *format, ...);
/* For whatever the MPI or the GPU can cause. It ends the job too, but costs only one cell. */
__attribute__((format(printf, 1, 2))) _Noreturn void mtest_give_up(const char *format, ...);
/* Sets who reports that, in place of an event that names no cell. May be null. */
void mtest_on_giving_up(void (*report)(const char *reason));
void mtest_say_crash(const char *id, const char *reason);
_Noreturn void mtest_abort(void);

/* For the library's own MPI calls. */
#define MTEST_MUST(call) mtest_must(call, #call)
void mtest_must(int code, const char *call);

/* Resizes an array of the library's own, or gives up. */
void *mtest_resize(void *array, size_t count, size_t size);

#endif
