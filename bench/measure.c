#include "bench/measure.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>

enum { MEMCPY_RUNS = 30 };

struct copy {
    void *to;
    void *from;
    size_t bytes;
};

void bench_require(bool condition, const char *what)
{
    if (condition)
        return;
    fprintf(stderr, "bench: %s failed\n", what);
    exit(2);
}

void *bench_allocate(size_t bytes)
{
    void *memory = malloc(bytes);

    bench_require(memory != NULL, "malloc");
    return memset(memory, 1, bytes);
}

static double cpu_seconds(void)
{
    struct timespec now;

    bench_require(clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now) == 0, "clock_gettime");
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

double bench_best(int runs, void (*work)(void *context), void *context)
{
    double best = INFINITY;

    for (int run = 0; run < runs; run++) {
        const double start = cpu_seconds();

        work(context);
        best = fmin(best, cpu_seconds() - start);
    }
    return best;
}

static void copy(void *context)
{
    /* The compiler must not drop a copy that nothing reads. */
    void *(*const volatile call)(void *, const void *, size_t) = memcpy;
    const struct copy *c = context;

    call(c->to, c->from, c->bytes);
}

double bench_memcpy_seconds(size_t bytes)
{
    struct copy c = { bench_allocate(bytes), bench_allocate(bytes), bytes };
    const double seconds = bench_best(MEMCPY_RUNS, copy, &c);

    free(c.to);
    free(c.from);
    return seconds;
}

size_t bench_peak_bytes(void)
{
    struct rusage usage;

    bench_require(getrusage(RUSAGE_SELF, &usage) == 0, "getrusage");
    return (size_t)usage.ru_maxrss * 1024;
}

void bench_at_most(const char *measure, double value, double target)
{
    printf("%s\t%g\t<=\t%g\n", measure, value, target);
}

void bench_at_least(const char *measure, double value, double target)
{
    printf("%s\t%g\t>=\t%g\n", measure, value, target);
}

void bench_show(const char *measure, double value)
{
    printf("%s\t%g\n", measure, value);
}
