/* What the benchmark programs share. They print lines for bench/judge.awk. */
#ifndef BENCH_MEASURE_H
#define BENCH_MEASURE_H

#include <stdbool.h>
#include <stddef.h>

/* The least CPU time, in seconds, that one of `runs` calls takes. */
double bench_best(int runs, void (*work)(void *context), void *context);
double bench_memcpy_seconds(size_t bytes);
size_t bench_peak_bytes(void);

/* A figure with its target, and one that is only shown. */
void bench_at_most(const char *measure, double value, double target);
void bench_at_least(const char *measure, double value, double target);
void bench_show(const char *measure, double value);

/* Each ends the program if it must. The memory has been touched. */
void bench_require(bool condition, const char *what);
void *bench_allocate(size_t bytes);

#endif
