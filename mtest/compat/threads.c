/* Threads, their barrier and their locks, for tests written for MPICH's suite. */
#include <errno.h>
#include <sched.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "mtest/compat/errors.h"
#include "mtest/compat/mpithreadtest.h"
#include "mtest/fatal.h"

static pthread_mutex_t state_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t barrier_opened = PTHREAD_COND_INITIALIZER;
static pthread_t *threads;
static _Atomic int started;
static _Atomic bool starting; /* more threads may be on their way */
static int waiting;
static unsigned long openings;

static int checked(int code, const char *call)
{
    if (code != 0)
        mtest_compat_error("%s: %s", call, strerror(code));
    return code;
}

/* For the calls that guard this file's state. */
static void must(int code)
{
    if (code != 0)
        mtest_fatal("the threads' shared state cannot be used: %s", strerror(code));
}

/* POSIX threads, and a barrier that is ready whenever it is empty, need no setting up. */
int MTest_init_thread_pkg(void)
{
    return 0;
}

int MTest_finalize_thread_pkg(void)
{
    return 0;
}

int MTest_thread_barrier_init(void)
{
    return 0;
}

int MTest_thread_barrier_free(void)
{
    return 0;
}

int MTest_Start_thread(void *(*function)(void *), void *argument)
{
    must(pthread_mutex_lock(&state_lock));
    threads = mtest_resize(threads, (size_t)started + 1, sizeof *threads);
    starting = true;

    const int code = pthread_create(&threads[started], NULL, function, argument);

    started += code == 0;
    must(pthread_mutex_unlock(&state_lock));
    return checked(code, "MTest_Start_thread");
}

int MTest_Join_threads(void)
{
    int result = 0;

    starting = false;
    must(pthread_mutex_lock(&state_lock));
    for (int i = 0; i < started; i++) {
        const pthread_t thread = threads[i];

        must(pthread_mutex_unlock(&state_lock));
        if (checked(pthread_join(thread, NULL), "MTest_Join_threads") != 0)
            result = 1;
        must(pthread_mutex_lock(&state_lock));
    }
    free(threads);
    threads = NULL;
    started = 0;
    must(pthread_mutex_unlock(&state_lock));
    return result;
}

int MTest_thread_yield(void)
{
    return checked(sched_yield() == 0 ? 0 : errno, "MTest_thread_yield");
}

/* The first thread can get here before the second is started, and must not pass alone. The count
 * is taken as final once the join begins, or after a quiet spell, for a starter that first waits
 * for the threads' messages. */
static int all_threads(void)
{
    enum { QUIET_MILLISECONDS = 500 };
    const struct timespec millisecond = { .tv_nsec = 1000L * 1000 };
    int seen = started;

    for (int quiet = 0; starting && quiet < QUIET_MILLISECONDS; quiet++) {
        nanosleep(&millisecond, NULL);
        if (seen != started)
            quiet = 0;
        seen = started;
    }
    starting = false;
    return started;
}

int MTest_thread_barrier(int count)
{
    const int expected = count < 0 ? all_threads() : count;

    must(pthread_mutex_lock(&state_lock));

    const unsigned long arrival = openings;

    if (++waiting >= expected) {
        waiting = 0;
        openings++;
        must(pthread_cond_broadcast(&barrier_opened));
    }
    while (openings == arrival)
        must(pthread_cond_wait(&barrier_opened, &state_lock));
    must(pthread_mutex_unlock(&state_lock));
    return 0;
}

int MTest_thread_lock_create(pthread_mutex_t *lock)
{
    return checked(pthread_mutex_init(lock, NULL), "MTest_thread_lock_create");
}

int MTest_thread_lock(pthread_mutex_t *lock)
{
    return checked(pthread_mutex_lock(lock), "MTest_thread_lock");
}

int MTest_thread_unlock(pthread_mutex_t *lock)
{
    return checked(pthread_mutex_unlock(lock), "MTest_thread_unlock");
}

int MTest_thread_lock_free(pthread_mutex_t *lock)
{
    return checked(pthread_mutex_destroy(lock), "MTest_thread_lock_free");
}
