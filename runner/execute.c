#include "runner/execute.h"

#include "runner/known.h"
#include "runner/profiles.h"
#include "runner/recheck.h"
#include "runner/schedule.h"
#include "runner/scratch.h"
#include "runner/settings.h"
#include "runner/shard.h"
#include "runner/text.h"

#include <string.h>

static bool note_failure(json_t *cell, void *failed, GError **error G_GNUC_UNUSED)
{
    if (status_is_failure(status_of(cell)))
        g_hash_table_add(failed, g_strdup(text_of(cell, *text_of(cell, "near") ? "near" : "id")));
    return true;
}

static bool read_failures(const char *folder, GHashTable *failed, GError **error)
{
    return journal_read(folder, CELLS_FILE, note_failure, failed, NULL, error) &&
           (g_hash_table_size(failed) > 0 || set_error(error, "nothing failed in %s", folder));
}

bool execute_plan(struct run *run)
{
    const struct options *options = &run->options;
    const char *earlier = option_value(options, OPTION_RERUN_FAILED);
    const char *baseline = option_value(options, OPTION_BASELINE);
    g_autoptr(GHashTable) failed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    GError **error = &run->error;

    /* A mistyped baseline should not show only when the night is over. */
    if (baseline)
        json_decref(results_load_run(baseline, error));
    if (!*error)
        run->known = known_read(
            options->mode == OPTION_EXPLAIN ? NULL : option_value(options, OPTION_KNOWN), error);
    if (!*error)
        run->profiles = profiles_read(options, &run->suite, error);
    if (!*error)
        run->lines = testlist_read(options, &run->suite, error);
    if (*error || (earlier && !read_failures(earlier, failed, error)) ||
        !plan_make(&run->plan, run->lines, run->profiles, earlier ? failed : NULL, options, error))
        return false;
    if (options->shard > 0)
        shard_keep(&run->plan, options->shard, options->shards);
    return true;
}

json_t *execute_lines(const struct run *run)
{
    json_t *lines = json_object();

    for (guint i = 0; i < run->plan.jobs->len; i++) {
        const struct job *job = run->plan.jobs->pdata[i];
        g_autofree char *number = g_strdup_printf("%u", job->number);
        json_t *line = json_object();

        set_text(line, "id", job->id);
        set_text(line, "program", job->line->program);
        set_number(line, "np", job->line->ranks);
        json_object_set_new(line, "arguments", words_value(job->line->arguments));
        json_object_set_new(line, "matrix", json_boolean(job->is_matrix));
        json_object_set_new(lines, number, line);
    }
    return lines;
}

static char *digest_of(const struct plan *plan)
{
    return g_strdup_printf("%016" G_GINT64_MODIFIER "x", plan->digest);
}

static bool begin_results(struct run *run)
{
    g_autofree char *digest = digest_of(&run->plan);

    if (!results_create(&run->results, &run->options, &run->error))
        return false;
    set_number(run->results.run, "selected", run->plan.selected);
    set_text(run->results.run, "selection", digest);
    set_number(run->results.run, "planned", g_hash_table_size(run->plan.cells));
    return true;
}

static bool take_up_cell(json_t *entry, void *data, GError **error)
{
    struct plan *plan = data;
    const char *id = text_of(entry, "id");
    struct cell *cell = g_hash_table_lookup(plan->cells, id);

    if (!cell && *text_of(entry, "near")) {
        cell = cell_new(id);
        g_hash_table_insert(plan->cells, cell->id, cell);
    }
    if (!cell || cell->status != STATUS_PENDING)
        return set_error(error, "%s is not in the run's selection, or is there twice", id);
    cell_set_status(cell, status_of(entry), flag_of(entry, "known"));
    return true;
}

bool execute_check_platform(struct run *run)
{
    const json_t *earlier = run->results.run;
    const struct platform *now = &run->platform;
    g_autofree char *then = platform_describe(earlier);

    if (strcmp(now->gpu, text_of(earlier, "gpu")) == 0 &&
        strcmp(now->mpi ? now->mpi : "", text_of(earlier, "mpi")) == 0)
        return true;
    return set_error(&run->error, "that run was on %s, but this is %s with %s", then,
                     now->mpi ? now->mpi : "an MPI", now->gpu);
}

static bool take_up_results(struct run *run)
{
    g_autofree char *digest = digest_of(&run->plan);

    if (strcmp(digest, text_of(run->results.run, "selection")) != 0)
        return set_error(
            &run->error,
            "the lists or the programs have changed since that run, which had other cells");
    platform_add_places(&run->platform, run->results.run);
    return execute_check_platform(run) &&
           results_continue(&run->results, take_up_cell, &run->plan, &run->error);
}

bool execute_probe(struct run *run)
{
    bool ok = launcher_open(&run->launcher, &run->options, &run->suite, &run->error);

    for (guint i = 0; ok && i < run->profiles->len; i++) {
        bool is_used = false;

        for (guint j = 0; j < run->plan.jobs->len; j++)
            is_used |= ((struct job *)run->plan.jobs->pdata[j])->profile == run->profiles->pdata[i];
        ok = !is_used || probe_platform(&run->platform, &run->launcher, run->profiles->pdata[i],
                                        &run->suite, plan_has_matrix(&run->plan), &run->error);
    }
    if (ok)
        run->rerun = settings_rerun_command(&run->options, run->suite.runner, run->platform.gpu);
    return ok;
}

bool execute_prepare(struct run *run)
{
    if (!scratch_check(&run->options, plan_has_file_tests(&run->plan), &run->error) ||
        !execute_probe(run) ||
        !(run->options.mode == OPTION_RESUME ? take_up_results(run) : begin_results(run)))
        return false;
    platform_store(&run->platform, run->results.run);
    json_object_set_new(run->results.run, "options", settings_value(&run->options));
    json_object_set_new(run->results.run, "lines", execute_lines(run));

    g_autofree char *digest = known_digest(run->known);
    set_text(run->results.run, "known_rules", digest);
    return results_keep_known(&run->results, option_value(&run->options, OPTION_KNOWN),
                              &run->error) &&
           results_save_run(&run->results, &run->error);
}

/* Counts by test. */
static json_t *unreached_cells(const struct plan *plan)
{
    json_t *counts = json_object();

    for (guint j = 0; j < plan->jobs->len; j++) {
        const struct job *job = plan->jobs->pdata[j];

        for (guint t = 0; t < job->tests->len; t++) {
            const struct test *test = job->tests->pdata[t];

            if (test->counts[STATUS_PENDING] > 0)
                add_to_count(counts, test->name, test->counts[STATUS_PENDING]);
        }
    }
    return counts;
}

static const char *why_stopped(const struct run *run)
{
    if (process_interrupt() || run->error)
        return process_interrupt() ? "signal" : "error";
    return plan_has_pending(&run->plan) ? run->stopped : NULL;
}

void execute_run(struct run *run)
{
    g_autofree char *platform = platform_describe(run->results.run);

    progress_start(&run->progress, &run->plan, &run->options);
    print_text("Running %" G_GUINT64_FORMAT " %s of the %s level on %s", run->progress.cells,
               run->progress.cells == 1 ? "cell" : "cells", run->options.level, platform);
    run->launcher.scratch = scratch_folder_make(run->results.folder, &run->error);
    /* Ranks on other nodes may not see it. */
    if (run->launcher.scratch && run->platform.crossed_nodes && plan_has_file_tests(&run->plan))
        probe_platform(&run->platform, &run->launcher,
                       ((struct job *)run->plan.jobs->pdata[0])->profile, &run->suite, true,
                       &run->error);
    schedule_run(run);
    progress_erase(&run->progress);

    const char *stopped = why_stopped(run);
    if (!stopped)
        recheck_failures(run);
    progress_erase(&run->progress);
    if (run->launcher.scratch)
        scratch_folder_remove(run->launcher.scratch);
    platform_store(&run->platform, run->results.run);
    json_object_set_new(run->results.run, "unreached", unreached_cells(&run->plan));
    /* The first error is the one to tell. */
    results_finish(&run->results, stopped, run->error ? NULL : &run->error);
}
