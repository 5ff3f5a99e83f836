#include <shmem.h>

#include "tests/shmem/adapter.h"

/* Open MPI's 1.4 declares the team collectives too, but they do nothing. */
#ifndef HAS_TEAMS
#define HAS_TEAMS (100 * SHMEM_MAJOR_VERSION + SHMEM_MINOR_VERSION >= 105)
#endif

const struct symmetric_library symmetric_library = {
    .name = "OpenSHMEM",
    .collectives = ~0U,
    .broadcast_writes_root = HAS_TEAMS,
};

#if HAS_TEAMS
#define CALL(name, ...)                                                                            \
    (call->wide ? shmem_long_##name(SHMEM_TEAM_WORLD, call->dest, call->source, __VA_ARGS__)       \
                : shmem_int_##name(SHMEM_TEAM_WORLD, call->dest, call->source, __VA_ARGS__))

static int prepare(void)
{
    return 0;
}

int symmetric_run(const struct symmetric_call *call)
{
    switch (call->collective) {
    case SYMMETRIC_BROADCAST:
        return CALL(broadcast, call->count, call->root);
    case SYMMETRIC_REDUCE:
        return CALL(sum_reduce, call->count);
    case SYMMETRIC_COLLECT:
        return CALL(collect, call->count);
    case SYMMETRIC_FCOLLECT:
        return CALL(fcollect, call->count);
    case SYMMETRIC_ALLTOALL:
        return CALL(alltoall, call->count);
    case SYMMETRIC_ALLTOALLS:
        break;
    }
    return CALL(alltoalls, call->dest_stride, call->source_stride, call->count);
}
#else
enum { WORK_SIZE = SYMMETRIC_MOST_COUNT / 2 + 1 + SHMEM_REDUCE_MIN_WRKDATA_SIZE };

/* No PE leaves the other collectives before all have entered, so two arrays serve by turns. A
 * broadcast's root may run any number of rounds ahead, so each of its rounds has its own. */
static struct work {
    long sync[SYMMETRIC_ROUNDS][SHMEM_SYNC_SIZE];
    long sums[2][WORK_SIZE];
} * work;

static int prepare(void)
{
    work = shmem_malloc(sizeof *work);
    for (int round = 0; work && round < SYMMETRIC_ROUNDS; round++) {
        for (int i = 0; i < SHMEM_SYNC_SIZE; i++)
            work->sync[round][i] = SHMEM_SYNC_VALUE;
    }
    return work ? 0 : 1;
}

#define CALL(name, ...)                                                                            \
    (call->wide && sizeof(long) == 8 ? shmem_##name##64 : shmem_##name##32)(                       \
        call->dest, call->source, __VA_ARGS__, 0, 0, pes, sync)

int symmetric_run(const struct symmetric_call *call)
{
    const int turn = call->round % 2, pes = shmem_n_pes();
    long *sync = work->sync[call->collective == SYMMETRIC_BROADCAST ? call->round : turn];

    switch (call->collective) {
    case SYMMETRIC_BROADCAST:
        CALL(broadcast, call->count, call->root);
        break;
    case SYMMETRIC_REDUCE:
        if (call->wide)
            shmem_long_sum_to_all(call->dest, call->source, (int)call->count, 0, 0, pes,
                                  work->sums[turn], sync);
        else
            shmem_int_sum_to_all(call->dest, call->source, (int)call->count, 0, 0, pes,
                                 (int *)work->sums[turn], sync);
        break;
    case SYMMETRIC_COLLECT:
        CALL(collect, call->count);
        break;
    case SYMMETRIC_FCOLLECT:
        CALL(fcollect, call->count);
        break;
    case SYMMETRIC_ALLTOALL:
        CALL(alltoall, call->count);
        break;
    case SYMMETRIC_ALLTOALLS:
        CALL(alltoalls, call->dest_stride, call->source_stride, call->count);
        break;
    }
    return 0;
}
#endif

int symmetric_start(int *pe, int *pes)
{
    shmem_init();
    *pe = shmem_my_pe();
    *pes = shmem_n_pes();
    return prepare();
}

void symmetric_end(void)
{
    shmem_finalize();
}

void *symmetric_alloc(size_t bytes)
{
    return shmem_malloc(bytes);
}

void symmetric_free(void *memory)
{
    shmem_free(memory);
}

void symmetric_barrier(void)
{
    shmem_barrier_all();
}
