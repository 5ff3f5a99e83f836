/* Threads for a test. */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "mtest/fatal.h"
#include "mtest/transfer.h"
#include "mtest/world.h"

struct worker {
    pthread_t thread;
    int number;
    pthread_barrier_t *start;
    void (*work)(int thread, void *context);
    void *context;
};

/* Peers wait for these threads' messages, so the job cannot go on without them. */
static void must(int code, const char *call)
{
    if (code != 0)
        mtest_give_up("%s failed: %s", call, strerror(code));
}

static void *run(void *argument)
{
    const struct worker *worker = argument;
    const int code = pthread_barrier_wait(worker->start);

    must(code == PTHREAD_BARRIER_SERIAL_THREAD ? 0 : code, "pthread_barrier_wait");
    worker->work(worker->number, worker->context);
    mtest_staging_free();
    return NULL;
}

void mtest_in_threads(int threads, void (*work)(int thread, void *context), void *context)
{
    struct worker *workers = mtest_resize(NULL, threads, sizeof *workers);
    pthread_barrier_t start;

    must(pthread_barrier_init(&start, NULL, threads), "pthread_barrier_init");
    for (int i = 0; i < threads; i++) {
        workers[i] =
            (struct worker){ .number = i, .start = &start, .work = work, .context = context };
        must(pthread_create(&workers[i].thread, NULL, run, &workers[i]), "pthread_create");
    }
    for (int i = 0; i < threads; i++)
        must(pthread_join(workers[i].thread, NULL), "pthread_join");
    must(pthread_barrier_destroy(&start), "pthread_barrier_destroy");
    free(workers);
}

bool mtest_needs_threads(void)
{
    const bool provided = mtest_world()->thread_level == MPI_THREAD_MULTIPLE;

    if (!provided)
        mtest_skip("this MPI has no MPI_THREAD_MULTIPLE");
    return provided;
}
