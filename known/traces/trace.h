/* What the traces share. Each is plain MPI, and exits non-zero or dies while its bug is there:
 *     mpicc NAME.c && mpiexec -n RANKS ./a.out
 * An MPI error ends the job, so the calls need no checks. */
#ifndef KNOWN_TRACE_H
#define KNOWN_TRACE_H

#include "marks.h"

/* In the suite's own build. Some transports start only with a GPU, even for host memory. */
#ifdef HAVE_CONFIG_H
#include "open_gpu.h"
#else
#define open_gpu()
#endif

#include <mpi.h>
#include <stdio.h>

static inline void say_it_begins(void)
{
    puts(TRACE_BEGINS);
    fflush(stdout);
}

static inline void say_it_is_refused(MPI_Comm *comm, int *code, ...)
{
    /* Some MPIs write more than they may. */
    static char text[16 * MPI_MAX_ERROR_STRING];
    const double seconds_to_print = 0.2;
    int length = 0;

    MPI_Error_string(*code, text, &length);
    printf(TRACE_IS_REFUSED ": %s\n", text);
    fflush(stdout);
    /* A launcher may drop what a job says just before it aborts. */
    for (const double since = MPI_Wtime(); MPI_Wtime() - since < seconds_to_print;)
        continue;
    MPI_Abort(*comm, 1);
}

static inline int start(void)
{
    MPI_Errhandler handler = MPI_ERRHANDLER_NULL;
    int rank = 0;

    open_gpu();
    MPI_Init(NULL, NULL);
    MPI_Comm_create_errhandler(say_it_is_refused, &handler);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);
    MPI_Comm_set_errhandler(MPI_COMM_SELF, handler);
    MPI_Errhandler_free(&handler);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    say_it_begins();
    /* A crash must not overtake those words. */
    MPI_Barrier(MPI_COMM_WORLD);
    return rank;
}

/* Between the lower and the upper half of the ranks. */
static inline MPI_Comm join_halves(int rank, int size)
{
    const int upper = rank >= size / 2;
    MPI_Comm half = MPI_COMM_NULL;
    MPI_Comm inter = MPI_COMM_NULL;

    MPI_Comm_split(MPI_COMM_WORLD, upper, rank, &half);
    MPI_Intercomm_create(half, 0, MPI_COMM_WORLD, upper ? 0 : size / 2, 0, &inter);
    return inter;
}

static inline int finish(long long expected, long long found)
{
    if (found != expected)
        printf(TRACE_FINDS ": expected %lld, found %lld\n", expected, found);
    fflush(stdout);
    MPI_Finalize();
    return found != expected;
}

#endif
