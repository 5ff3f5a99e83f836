/* MTEST_SIM_LOG names a file to which each process adds a line of counters when it exits. */
#include "gpu/sim/cuda/driver.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static atomic_size_t counters[CUDA_COUNTERS];
static FILE *log_file;
static pid_t owner;

bool cuda_log_open(void)
{
    const char *path = getenv("MTEST_SIM_LOG");
    if (!path || path[0] == '\0')
        return true;
    owner = getpid();
    log_file = fopen(path, "ae");
    if (!log_file)
        fprintf(stderr, "software GPU: MTEST_SIM_LOG: cannot write %s: %s\n", path,
                strerror(errno));
    return log_file != NULL;
}

void cuda_count(enum cuda_counter counter, size_t amount)
{
    counters[counter] += amount;
}

__attribute__((destructor)) static void write_log(void)
{
    if (!log_file || owner != getpid())
        return;
    fprintf(log_file, "pid=%d copies=%zu copied_bytes=%zu ipc_opens=%zu ipc_bytes=%zu\n",
            (int)owner, counters[CUDA_COPIES], counters[CUDA_COPIED_BYTES],
            counters[CUDA_IPC_OPENS], counters[CUDA_IPC_BYTES]);
    if (fclose(log_file) != 0)
        perror("software GPU: MTEST_SIM_LOG");
}
