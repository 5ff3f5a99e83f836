/* 2 ranks, with --mca osc rdma. A short accumulate goes through emulated atomics, which get the
 * logical ops, the 64-bit bitwise ops and unsigned comparisons wrong. */
#include "trace.h"

#include <stdint.h>

int main(void)
{
    const int rank = start();
    const MPI_Op ops[] = { MPI_MAX,  MPI_MIN,  MPI_LAND, MPI_LOR,
                           MPI_LXOR, MPI_BAND, MPI_BOR,  MPI_BXOR };
    const uint64_t operand = 0x8000000000000006;
    uint64_t exposed = 0;
    int wrong = 0;
    MPI_Win win = MPI_WIN_NULL;

    MPI_Win_create(&exposed, sizeof exposed, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win);
    for (size_t i = 0; i < sizeof ops / sizeof(MPI_Op); i++) {
        uint64_t expected = exposed = 3;

        MPI_Reduce_local(&operand, &expected, 1, MPI_UINT64_T, ops[i]);
        MPI_Win_fence(0, win);
        MPI_Accumulate(&operand, 1, MPI_UINT64_T, 1 - rank, 0, 1, MPI_UINT64_T, ops[i], win);
        MPI_Win_fence(0, win);
        wrong += exposed != expected;
    }
    MPI_Win_free(&win);
    return finish(0, wrong);
}
