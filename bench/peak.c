/* Runs a command, and then prints "peak", its peak memory in bytes and its seconds. */
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "bench/measure.h"

static double now(void)
{
    struct timespec time;

    bench_require(clock_gettime(CLOCK_MONOTONIC, &time) == 0, "clock_gettime");
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

int main(int argc, char **argv)
{
    const double start = now();
    const pid_t child = argc > 1 ? fork() : -1;
    struct rusage usage = { 0 };
    int status = 0;

    if (child == 0) {
        execvp(argv[1], argv + 1);
        _exit(127);
    }
    bench_require(child > 0 && wait4(child, &status, 0, &usage) == child && status == 0,
                  "the command");
    return printf("peak\t%ld\t%f\n", usage.ru_maxrss * 1024, now() - start) < 0;
}
