/* MPICH's names for start, end, output and statuses. The argument picks the scene. */
#include "legacy_check.h"
#include "mtest/compat/mpitest.h"

#if !MTEST_HAVE_MIN_MPI_VERSION(2, 9) || MTEST_HAVE_MIN_MPI_VERSION(MPI_VERSION, MPI_SUBVERSION + 1)
#error The version test is wrong
#endif
#if !defined HAVE_STRING_H || !defined HAVE_LONG_DOUBLE || !defined HAVE_MPI_WIN_CREATE
#error mpitestconf.h was not filled in
#endif

static int copies;

static int count_copy(MPI_Comm comm, int key, void *extra, void *in, void *out, int *keep)
{
    (void)comm, (void)key, (void)extra, (void)in, (void)out;
    copies++;
    *keep = 0;
    return MPI_SUCCESS;
}

/* Starts and ends MPI by itself, as older tests do. */
static int undisturbed(void)
{
    MPI_Errhandler handler;
    int key = 0;
    int ended = 0;

    MPI_Init(NULL, NULL);
    MPI_Comm_create_keyval(count_copy, MPI_COMM_NULL_DELETE_FN, &key, NULL);
    MPI_Comm_set_attr(MPI_COMM_WORLD, key, NULL);
    MTest_Init(NULL, NULL);
    MPI_Comm_get_errhandler(MPI_COMM_WORLD, &handler);

    const int errors = FAILS(copies == 0) + FAILS(handler == MPI_ERRORS_ARE_FATAL);

    MPI_Errhandler_free(&handler);
    MPI_Comm_free_keyval(&key);
    MTest_Finalize(errors);
    MPI_Finalized(&ended);
    return MTestReturnValue(errors + FAILS(ended) + FAILS(MPI_Finalize() == MPI_SUCCESS));
}

static int statuses(void)
{
    int sent[2] = { 1, 2 };
    int received[2];
    MPI_Datatype pair;
    MPI_Status status;
    int errors = 0;

    MPI_Type_contiguous(2, MPI_INT, &pair);
    MPI_Sendrecv(sent, 2, MPI_INT, 0, 7, received, 2, MPI_INT, 0, 7, MPI_COMM_SELF, &status);
    errors += FAILS(MTestIsBasicDtype(MPI_INT) && !MTestIsBasicDtype(pair));
    errors += FAILS(MTestCheckStatus(&status, MPI_INT, 2, 0, 7, true) == 0);
    errors += FAILS(MTestCheckStatus(&status, pair, 9, MPI_ANY_SOURCE, MPI_ANY_TAG, true) == 0);
    errors += FAILS(MTestCheckStatus(&status, MPI_INT, 3, 1, 8, false) == 3);
    MPI_Type_free(&pair);
    MTEST_VG_MEM_INIT(sent, sizeof sent);
    return errors + FAILS(sent[0] == 0 && sent[1] == 0);
}

static int settings(void)
{
    const double start = MPI_Wtime();
    int level = 0;
    int can_spawn = 2;

    MPI_Query_thread(&level);
    printf("multiple=%d stress=%d buffer=%lld\n", level == MPI_THREAD_MULTIPLE,
           MTestGetStressLevel(), (long long)MTestDefaultMaxBufferSize());
    MTestSleep(MTestGetStressLevel());
    return MTestSpawnPossible(&can_spawn) + FAILS(abs(can_spawn) <= 1) +
           FAILS(MPI_Wtime() - start >= 0.9 * MTestGetStressLevel());
}

int main(int argc, char **argv)
{
    const char *scene = argc > 1 ? argv[1] : "";
    int errors = 0;

    if (strcmp(scene, "undisturbed") == 0)
        return undisturbed();
    MTest_Init(&argc, &argv);
    if (strcmp(scene, "statuses") == 0) {
        errors = statuses();
    } else if (strcmp(scene, "settings") == 0) {
        errors = settings();
    } else {
        MTestPrintError(MPI_ERR_TAG);
        MTestPrintErrorMsg("sending", MPI_ERR_RANK);
        MTestError("giving up");
    }
    MTest_Finalize(errors);
    return MTestReturnValue(errors);
}
