/* MPICH's thread names, with a checked collective in each thread at once. */
#include "legacy_check.h"
#include "mtest/compat/mpitest.h"

enum { THREADS = 3, ROUNDS = 50 };

static MTEST_ATOMIC int errors;
static MTEST_ATOMIC int arrivals;
static MTEST_THREAD_LOCK_TYPE lock;
static int total;

static MTEST_THREAD_RETURN_TYPE work(void *comm)
{
    for (int round = 1; round <= ROUNDS; round++) {
        errors += MTest_thread_lock(&lock);

        const int seen = total;

        errors += MTest_thread_yield();
        total = seen + 1;
        errors += MTest_thread_unlock(&lock);
        arrivals++;
        errors += MTest_thread_barrier(-1);
        errors += FAILS(arrivals == round * THREADS);
        errors += MTest_thread_barrier(THREADS);
    }
    errors += MTestTestComm(*(MPI_Comm *)comm);
    MTEST_THREAD_RETURN_EXPRESSION;
}

static MTEST_THREAD_RETURN_TYPE meet_main(void *unused)
{
    (void)unused;
    arrivals = -1;
    errors += MTest_thread_barrier(2);
    return MTEST_THREAD_RETVAL_IGN;
}

int main(void)
{
    MPI_Comm comms[THREADS];
    int provided = 0;

    MTest_Init_thread(NULL, NULL, MPI_THREAD_MULTIPLE, &provided);
    errors += FAILS(provided == MPI_THREAD_MULTIPLE);
    errors += MTest_init_thread_pkg();
    errors += MTest_thread_barrier_init();
    errors += MTest_thread_lock_create(&lock);
    /* Each duplicate takes long enough for the earlier threads to reach their barrier. */
    for (int i = 0; i < THREADS; i++) {
        MPI_Comm_dup(MPI_COMM_WORLD, &comms[i]);
        errors += MTest_Start_thread(work, &comms[i]);
    }
    errors += MTest_Join_threads();
    errors += FAILS(total == THREADS * ROUNDS);
    for (int i = 0; i < THREADS; i++)
        MTestFreeComm(&comms[i]);

    errors += MTest_Start_thread(meet_main, NULL);
    errors += MTest_thread_barrier(2);
    errors += FAILS(arrivals == -1);
    errors += MTest_Join_threads();

    errors += MTest_thread_lock_free(&lock);
    errors += MTest_thread_barrier_free();
    errors += MTest_finalize_thread_pkg();
    MTest_Finalize(errors);
    return MTestReturnValue(errors);
}
