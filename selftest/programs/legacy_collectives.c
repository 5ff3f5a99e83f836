/* The 17 calls of mpicolltest.h, in both forms, on two ranks. */
#include "legacy_check.h"
#include "mtest/compat/mpicolltest.h"
#include "mtest/compat/mpitest.h"

enum { UNSET = -1 };

static int rank;
static int out[2];

/* What ranks 0 and 1 must hold after the call. */
static int differs(int code, int first0, int second0, int first1, int second1)
{
    const int errors = FAILS(code == MPI_SUCCESS) + FAILS(out[0] == (rank ? first1 : first0)) +
                       FAILS(out[1] == (rank ? second1 : second0));

    out[0] = out[1] = UNSET;
    return errors;
}

static int run_form(int blocking)
{
    const int in[2] = { 10 * rank + 1, 10 * rank + 2 };
    const int ones[2] = { 1, 1 };
    const int places[2] = { 0, 1 };
    const int offsets[2] = { 0, sizeof(int) };
    const MPI_Datatype types[2] = { MPI_INT, MPI_INT };
    MPI_Comm world = MPI_COMM_WORLD;
    int errors = 0;

    out[0] = rank;
    out[1] = UNSET;
    errors += differs(MTest_Bcast(blocking, out, 1, MPI_INT, 1, world), 1, UNSET, 1, UNSET);
    errors += differs(MTest_Barrier(blocking, world), UNSET, UNSET, UNSET, UNSET);
    errors += differs(MTest_Gather(blocking, in, 1, MPI_INT, out, 1, MPI_INT, 1, world), UNSET,
                      UNSET, 1, 11);
    errors += differs(MTest_Gatherv(blocking, in, 1, MPI_INT, out, ones, places, MPI_INT, 1, world),
                      UNSET, UNSET, 1, 11);
    errors += differs(MTest_Scatter(blocking, in, 1, MPI_INT, out, 1, MPI_INT, 1, world), 11, UNSET,
                      12, UNSET);
    errors +=
        differs(MTest_Scatterv(blocking, in, ones, places, MPI_INT, out, 1, MPI_INT, 1, world), 11,
                UNSET, 12, UNSET);
    errors +=
        differs(MTest_Allgather(blocking, in, 1, MPI_INT, out, 1, MPI_INT, world), 1, 11, 1, 11);
    errors += differs(MTest_Allgatherv(blocking, in, 1, MPI_INT, out, ones, places, MPI_INT, world),
                      1, 11, 1, 11);
    errors +=
        differs(MTest_Alltoall(blocking, in, 1, MPI_INT, out, 1, MPI_INT, world), 1, 11, 2, 12);
    errors += differs(
        MTest_Alltoallv(blocking, in, ones, places, MPI_INT, out, ones, places, MPI_INT, world), 1,
        11, 2, 12);
    errors += differs(
        MTest_Alltoallw(blocking, in, ones, offsets, types, out, ones, offsets, types, world), 1,
        11, 2, 12);
    errors += differs(MTest_Reduce(blocking, in, out, 2, MPI_INT, MPI_SUM, 0, world), 12, 14, UNSET,
                      UNSET);
    errors +=
        differs(MTest_Allreduce(blocking, in, out, 2, MPI_INT, MPI_SUM, world), 12, 14, 12, 14);
    errors += differs(MTest_Reduce_scatter(blocking, in, out, ones, MPI_INT, MPI_SUM, world), 12,
                      UNSET, 14, UNSET);
    errors += differs(MTest_Reduce_scatter_block(blocking, in, out, 1, MPI_INT, MPI_SUM, world), 12,
                      UNSET, 14, UNSET);
    errors += differs(MTest_Scan(blocking, in, out, 2, MPI_INT, MPI_SUM, world), 1, 2, 12, 14);

    const int code = MTest_Exscan(blocking, in, out, 2, MPI_INT, MPI_SUM, world);

    /* Rank 0's result is undefined. */
    return errors + differs(code, out[0], out[1], 1, 2);
}

int main(int argc, char **argv)
{
    MTest_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);

    int errors = run_form(true);

    errors += run_form(false);
    MTest_Finalize(errors);
    return MTestReturnValue(errors);
}
