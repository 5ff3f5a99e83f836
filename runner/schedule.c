#include "runner/schedule.h"

#include "runner/matrix.h"
#include "runner/plain.h"
#include "runner/text.h"
#include "runner/turn.h"

#include <string.h>

enum { LAST_WAVE = 3, TELLING_BYTES = 256 };

struct worker {
    struct run *run;
    const struct job *job;
    GCond *news;
    GThread *thread;
    bool done;
};

static void record_all(struct run *run, const struct job *job, struct verdict verdict)
{
    for (guint t = 0; t < job->tests->len; t++) {
        const struct test *test = job->tests->pdata[t];

        for (guint i = 0; i < test->cells->len; i++) {
            if (((struct cell *)test->cells->pdata[i])->status == STATUS_PENDING)
                run_record(run, test->cells->pdata[i], verdict);
        }
    }
}

void schedule_run_job(struct run *run, const struct job *job)
{
    g_autofree char *skipped = list_line_skip_reason(job->line, &run->options, run->platform.gpu);

    if (skipped)
        record_all(run, job, (struct verdict){ STATUS_SKIP, .message = skipped });
    else if (job->unbuilt)
        record_all(run, job, (struct verdict){ STATUS_FAIL, .message = job->unbuilt });
    else if (job->is_matrix)
        matrix_run(run, job);
    else
        plain_run(run, job);
}

static void *work(void *data)
{
    struct worker *worker = data;

    turn_take();
    schedule_run_job(worker->run, worker->job);
    worker->done = true;
    g_cond_signal(worker->news);
    turn_give();
    return NULL;
}

static bool share_a_lock(const struct list_line *one, const struct list_line *other)
{
    for (guint i = 0; i < one->locks->len; i++) {
        if (g_ptr_array_find_with_equal_func(other->locks, one->locks->pdata[i], g_str_equal, NULL))
            return true;
    }
    return false;
}

/* A job that is too large to run beside any other runs alone. */
static bool fits(const struct run *run, const GPtrArray *workers, const struct list_line *line)
{
    guint64 ranks = line->ranks;
    double memory = line->memory;

    for (guint i = 0; i < workers->len; i++) {
        const struct list_line *running = ((struct worker *)workers->pdata[i])->job->line;

        if (share_a_lock(line, running))
            return false;
        ranks += running->ranks;
        memory += running->memory;
    }
    return workers->len == 0 || (workers->len < run->options.jobs && ranks <= run->launcher.cores &&
                                 memory <= run->options.memory);
}

static void start_what_fits(struct run *run, GQueue *waiting, GPtrArray *workers, GCond *news)
{
    for (GList *link = waiting->head, *next; link && workers->len < run->options.jobs;
         link = next) {
        const struct job *job = link->data;

        next = link->next;
        if (!fits(run, workers, job->line))
            continue;
        if (!run_may_start(run))
            return;

        struct worker *worker = g_new(struct worker, 1);
        *worker = (struct worker){ .run = run, .job = job, .news = news };
        worker->thread = g_thread_try_new("launch", work, worker, &run->error);
        if (worker->thread)
            g_ptr_array_add(workers, worker);
        else
            g_free(worker);
        g_queue_delete_link(waiting, link);
    }
}

static void run_wave(struct run *run)
{
    g_autoptr(GPtrArray) workers = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GQueue) waiting = g_queue_new();
    GCond news;

    for (guint i = 0; i < run->plan.jobs->len; i++) {
        if (run_wants_job(run, run->plan.jobs->pdata[i]))
            g_queue_push_tail(waiting, run->plan.jobs->pdata[i]);
    }
    g_cond_init(&news);
    for (start_what_fits(run, waiting, workers, &news); workers->len > 0;
         start_what_fits(run, waiting, workers, &news)) {
        turn_await(&news);
        for (guint i = workers->len; i-- > 0;) {
            const struct worker *worker = workers->pdata[i];

            if (worker->done) {
                g_thread_join(worker->thread);
                g_ptr_array_remove_index(workers, i);
            }
        }
    }
    g_cond_clear(&news);
}

static char *pair_of(const char *id)
{
    const char *even = strstr(id, "/even="), *odd = strstr(id, "/odd=");

    return even && odd > even ? g_strndup(even, odd - even + 1 + strcspn(odd + 1, "/"))
                              : g_strdup("");
}

/* The first wave has one cell of each memory pair: the smallest that can tell much. The others
 * bring the test to a sixteenth of its cells, a quarter, and all. */
static void assign_waves(const struct test *test)
{
    g_autoptr(GHashTable) firsts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    GHashTableIter each;
    void *first;

    for (guint i = 0; i < test->cells->len; i++) {
        struct cell *cell = test->cells->pdata[i];
        const guint draw = (g_str_hash(cell->id) * 2654435761U) >> 28;
        g_autofree char *pair = pair_of(cell->id);
        const struct cell *chosen = g_hash_table_lookup(firsts, pair);

        cell->wave = draw == 0 ? 1 : draw < 4 ? 2 : LAST_WAVE;
        if (!chosen || (chosen->bytes < TELLING_BYTES && cell->bytes > chosen->bytes))
            g_hash_table_replace(firsts, g_steal_pointer(&pair), cell);
    }
    for (g_hash_table_iter_init(&each, firsts); g_hash_table_iter_next(&each, NULL, &first);)
        ((struct cell *)first)->wave = 0;
}

void schedule_run(struct run *run)
{
    for (guint j = 0; run->options.budget > 0 && j < run->plan.jobs->len; j++) {
        const struct job *job = run->plan.jobs->pdata[j];

        for (guint t = 0; t < job->tests->len; t++)
            assign_waves(job->tests->pdata[t]);
    }
    for (run->wave = 0; run->wave <= LAST_WAVE && run_goes_on(run); run->wave++)
        run_wave(run);
}
