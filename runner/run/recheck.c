#include "runner/run/recheck.h"

#include "runner/base/text.h"
#include "runner/supervise/supervisor.h"

struct rechecks {
    struct results *results;
    FILE *journal;
};

/* A bug's trace has shown its failures once more already. A hang costs its whole time limit, so
 * one of them will do. */
static void choose(const struct test *test, guint64 most, struct counts *taken, GPtrArray *chosen)
{
    for (guint i = 0; i < test->cells->len && counts_of(taken, test->name) < most; i++) {
        struct cell *cell = test->cells->pdata[i];

        if (cell_is_unnamed_failure(cell) && !test->job->unbuilt) {
            g_ptr_array_add(chosen, cell);
            counts_add(taken, test->name, cell->status == STATUS_TIMEOUT ? most : 1);
        }
    }
}

static bool keep_verdict(const struct verdict *verdict, void *data, GError **error)
{
    const struct rechecks *rechecks = data;

    return journal_append(rechecks->journal, verdict) ||
           cannot_write(rechecks->results->folder, error);
}

static char *keep_log(const char *name, const char *text, void *rechecks, GError **error)
{
    return results_save_log(((struct rechecks *)rechecks)->results, name, text, error);
}

static enum stop recheck(const struct cell *cell, struct site *site, struct rechecks *rechecks,
                         GError **error)
{
    g_auto(Plan) alone = plan_new();

    plan_add_cell(&alone, plan_add_job(&alone, cell->test->job), cell->id, cell->index,
                  cell->bytes);
    return supervise((struct assignment){ site,
                                          &alone,
                                          { keep_verdict, keep_log, NULL, rechecks },
                                          site->options->deadline,
                                          .has_failed = true },
                     error);
}

bool recheck_failures(const struct plan *plan, struct site *site, struct results *results,
                      GError **error)
{
    const struct options *options = site->options;
    g_autoptr(GPtrArray) chosen = g_ptr_array_new();
    g_autofree char *path = g_build_filename(results->folder, RECHECKS_FILE, NULL);
    struct counts taken = { 0 };
    enum stop stopped = NOT_STOPPED;

    for (guint i = 0; i < plan->tests->len; i++)
        choose(plan->tests->pdata[i], options->recheck, &taken, chosen);
    counts_clear(&taken);
    if (chosen->len == 0 || options_say_stop(options) ||
        (options->deadline > 0 && g_get_monotonic_time() >= options->deadline))
        return true;

    struct rechecks rechecks = { results, fopen(path, "we") };
    if (!rechecks.journal)
        return cannot_write(path, error);
    print_text("Running %u of the new failures once more, each alone.", chosen->len);
    for (guint i = 0; i < chosen->len && stopped == NOT_STOPPED; i++)
        stopped = recheck(chosen->pdata[i], site, &rechecks, error);
    return (fclose(rechecks.journal) == 0 || cannot_write(path, *error ? NULL : error)) && !*error;
}
