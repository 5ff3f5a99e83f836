#include "runner/recheck.h"

#include "runner/schedule.h"
#include "runner/text.h"

static bool is_new_failure(const struct cell *cell)
{
    return status_is_failure(cell->status) && cell->status != STATUS_BLOCKED && !cell->known;
}

/* A hang costs its whole time limit, so one of them will do. */
static void choose(const struct test *test, guint64 most, GHashTable *counts, GPtrArray *chosen)
{
    guint taken = GPOINTER_TO_UINT(g_hash_table_lookup(counts, test->name));

    for (guint i = 0; i < test->cells->len && taken < most; i++) {
        struct cell *cell = test->cells->pdata[i];

        if (is_new_failure(cell)) {
            g_ptr_array_add(chosen, cell);
            taken = cell->status == STATUS_TIMEOUT ? most : taken + 1;
        }
    }
    g_hash_table_insert(counts, test->name, GUINT_TO_POINTER(taken));
}

void recheck_failures(struct run *run)
{
    g_autoptr(GHashTable) counts = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) chosen = g_ptr_array_new();
    g_autofree char *path = g_build_filename(run->results.folder, RECHECKS_FILE, NULL);

    for (guint j = 0; j < run->plan.jobs->len; j++) {
        const struct job *job = run->plan.jobs->pdata[j];

        for (guint t = 0; t < job->tests->len && !job->unbuilt; t++)
            choose(job->tests->pdata[t], run->options.recheck, counts, chosen);
    }
    if (chosen->len == 0 || !run_may_start(run))
        return;
    run->aside = fopen(path, "we");
    if (!run->aside) {
        cannot_write(path, &run->error);
        return;
    }
    print_text("Running %u of the new failures once more, each alone.", chosen->len);
    for (guint i = 0; i < chosen->len && run_may_start(run); i++) {
        struct cell *cell = chosen->pdata[i];
        const enum status first = cell->status;

        cell_set_status(cell, STATUS_PENDING, false);
        schedule_run_job(run, cell->test->job);
        cell_set_status(cell, first, false);
    }
    if (fclose(g_steal_pointer(&run->aside)) != 0 && !run->error)
        cannot_write(path, &run->error);
}
