/* The processes below one, as /proc shows them. */
#ifndef RUNNER_BASE_DESCENDANTS_H
#define RUNNER_BASE_DESCENDANTS_H

#include <glib.h>
#include <stdbool.h>
#include <sys/types.h>

struct descendant {
    pid_t pid;
    double cpu_seconds;
    bool wants_cpu; /* a thread of it runs, or waits for a core */
    bool is_held;   /* a thread is stopped, or waits for a disk */
};

/* An array of struct descendant. */
GArray *descendants_of(pid_t root);

/* Those that this process may run on. */
unsigned count_cores(void);

#endif
