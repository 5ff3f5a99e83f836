/* Errors after which this rank cannot go on, and the calls that raise them. */
#ifndef MTEST_FATAL_H
#define MTEST_FATAL_H

#include <stddef.h>

/* Says why there is no verdict: as an event for the runner, or else on standard error. */
void mtest_say_fatal(const char *message);

/* Says so and ends the whole job. */
__attribute__((format(printf, 1, 2))) _Noreturn void mtest_fatal(const char *format, ...);
_Noreturn void mtest_abort(void);

/* For the library's own MPI calls. */
#define MTEST_MUST(call) mtest_must(call, #call)
void mtest_must(int code, const char *call);

/* Resizes an array of the library's own, or ends the job. */
void *mtest_resize(void *array, size_t count, size_t size);

#endif
