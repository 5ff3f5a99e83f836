/* The injector's own failures end the job, so that none passes for a fault that was caught. */
#ifndef FAULTS_SUPPORT_H
#define FAULTS_SUPPORT_H

#include <stddef.h>

_Noreturn void injector_die(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* For the injector's own messages. No test uses it. */
enum { INJECTOR_TAG = 32000 };

/* For PMPI and pthread calls, which both return 0 on success. */
#define MUST(call) injector_check(call, #call)
void injector_check(int code, const char *call);

/* Zeroed, and never null. */
void *injector_alloc(size_t bytes);

#endif
