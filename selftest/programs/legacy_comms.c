/* MPICH's iterators over communicators and windows. Rank 0 prints how many each one gave. */
#include "legacy_check.h"
#include "mtest/compat/mpitest.h"

static int errors;
static int world_size;

static int members(MPI_Comm comm)
{
    int local = 0;
    int remote = 0;
    int is_inter = 0;

    MPI_Comm_size(comm, &local);
    MPI_Comm_test_inter(comm, &is_inter);
    if (is_inter)
        MPI_Comm_remote_size(comm, &remote);
    return local + remote;
}

static void use(MPI_Comm comm, int least)
{
    errors += MTestTestComm(comm);
    errors += FAILS(comm == MPI_COMM_NULL || members(comm) >= least);
    MTestFreeComm(&comm);
    errors += FAILS(comm == MPI_COMM_NULL || comm == MPI_COMM_WORLD || comm == MPI_COMM_SELF);
}

static int intracomms(int least, bool smaller)
{
    const char *last_name = "";
    MPI_Comm comm;
    int count = 0;

    while (smaller ? MTestGetIntracommGeneral(&comm, least, 1) : MTestGetIntracomm(&comm, least)) {
        errors += FAILS(strcmp(last_name, MTestGetIntracommName()) != 0);
        last_name = MTestGetIntracommName();
        errors += MTestTestIntracomm(comm);
        use(comm, smaller ? least : world_size);
        count++;
    }
    return count;
}

static int intercomms(int least)
{
    MPI_Comm comm;
    int is_left = 0;
    int count = 0;

    for (; MTestGetIntercomm(&comm, &is_left, least); count++) {
        int remote_is_left = !is_left;

        if (comm != MPI_COMM_NULL)
            MPI_Allreduce(&is_left, &remote_is_left, 1, MPI_INT, MPI_MAX, comm);
        errors += FAILS(remote_is_left == !is_left);
        errors += FAILS(strcmp(MTestGetIntercommName(), "MPI_COMM_NULL") != 0);
        errors += MTestTestIntercomm(comm);
        use(comm, least);
    }
    return count;
}

static int both_sorts(void)
{
    MPI_Comm comm;
    int count = 0;

    for (; MTestGetComm(&comm, 1); count++)
        use(comm, 1);
    return count;
}

static int windows(bool passive)
{
    MPI_Win win;
    int count = 0;

    for (; MTestGetWin(&win, passive); count++) {
        int value = 1;

        if (passive) {
            MPI_Win_lock(MPI_LOCK_SHARED, world_size - 1, 0, win);
            if (world_size > 1)
                MPI_Get(&value, 1, MPI_INT, world_size - 1, 0, 1, MPI_INT, win);
            MPI_Win_unlock(world_size - 1, win);
            errors += FAILS(world_size == 1 || value == 0);
        }
        errors += FAILS(strstr(MTestGetWinName(), "window") != NULL);
        MTestFreeWin(&win);
        errors += FAILS(win == MPI_WIN_NULL);
    }
    return count;
}

static void report(const char *what, int count)
{
    int rank = 0;

    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (rank == 0)
        printf("%s=%d ", what, count);
}

int main(int argc, char **argv)
{
    MTest_Init(&argc, &argv);
    MPI_Comm_size(MPI_COMM_WORLD, &world_size);
    MTestCommRandomize();
    report("whole", intracomms(1, false));
    report("any", intracomms(1, true));
    report("two", intracomms(2, true));
    report("huge", intracomms(world_size + 1, true));
    MTestCommRandomize();
    report("inter", intercomms(2));
    report("full", intercomms(world_size));
    report("both", both_sorts());
    report("windows", windows(false));
    report("passive", windows(true));
    MTest_Finalize(errors);
    return MTestReturnValue(errors);
}
