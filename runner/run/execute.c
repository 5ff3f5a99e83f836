#include "runner/run/execute.h"

#include "runner/base/text.h"
#include "runner/run/placements.h"
#include "runner/run/recheck.h"
#include "runner/run/vary.h"
#include "runner/supervise/probe.h"
#include "runner/supervise/scratch.h"
#include "runner/supervise/supervisor.h"
#include "runner/sweep/read_back.h"

#include <string.h>

/* Experiments take a tenth of a run's time at most. In less than half a second, few would end. */
enum { EXPERIMENTS_PART = 10, LEAST_EXPERIMENT_MICROSECONDS = 500000 };

bool check_same_platform(const struct site *site, const struct run_info *earlier, GError **error)
{
    const struct platform *now = &site->platform;
    g_autofree char *then = platform_describe(&earlier->platform);

    if (strcmp(now->gpu, earlier->platform.gpu) == 0 &&
        platform_may_have_mpi(&earlier->platform, now->mpi))
        return true;
    return set_error(error, "that run was on %s, but this is %s with %s", then,
                     now->mpi ? now->mpi : "an MPI", now->gpu);
}

static char *digest_of(const struct plan *plan)
{
    return g_strdup_printf("%016" G_GINT64_MODIFIER "x", plan->digest);
}

static bool begin_results(struct results *results, const struct plan *plan,
                          const struct options *options, GError **error)
{
    results->run.selected = plan->selected;
    results->run.selection = digest_of(plan);
    results->run.planned = g_hash_table_size(plan->cells);
    return results_create(results, options, error);
}

static bool take_up_cell(const struct verdict *verdict, void *data, GError **error)
{
    struct plan *plan = data;
    struct cell *cell = g_hash_table_lookup(plan->cells, verdict->id->text);

    if (!cell && verdict->near)
        cell = plan_add_stray(plan, verdict->id->text);
    if (!cell || cell->status != STATUS_PENDING)
        return set_error(error, "%s is not in the run's selection, or is there twice",
                         verdict->id->text);
    cell_set_status(cell, verdict->status, verdict->known_reason);
    cell->is_recognised = verdict->bug;
    return true;
}

static bool take_up_results(struct results *results, struct plan *plan, const struct site *site,
                            GError **error)
{
    g_autofree char *digest = digest_of(plan);

    if (g_strcmp0(digest, results->run.selection) != 0)
        return set_error(
            error, "the lists or the programs have changed since that run, which had other cells");
    return check_same_platform(site, &results->run, error) &&
           results_continue(results, take_up_cell, plan, error);
}

/* A run that is resumed keeps its cells, whatever its allocation now allows. */
static void add_twins(struct run_info *run, struct plan *plan, struct site *site)
{
    if (site->options->mode != OPTION_RESUME)
        run->added_placements = placements_survey(site, plan);
    for (int each = 0; plan->placements && each < MTEST_PLACEMENT_COUNT; each++) {
        if (run->added_placements & 1U << each)
            twins_add(plan, each, site->options);
    }
}

static bool prepare(struct results *results, struct plan *plan, const struct known *known,
                    struct site *site, GError **error)
{
    const struct options *options = site->options;
    struct run_info *run = &results->run;

    add_twins(run, plan, site);
    if (!(options->mode == OPTION_RESUME ? take_up_results(results, plan, site, error)
                                         : begin_results(results, plan, options, error)))
        return false;
    platform_absorb(&run->platform, &site->platform);
    settings_capture(&run->settings, options);
    array_free(run->lines);
    run->lines = stored_lines_of(plan);
    g_free(run->known_rules);
    run->known_rules = known_digest(known);
    return results_keep_known(results, option_value(options, OPTION_KNOWN), error) &&
           run_info_save(run, results->folder, error);
}

static bool keep_verdict(const struct verdict *verdict, void *results, GError **error)
{
    return results_append(results, verdict, error);
}

static char *keep_log(const char *name, const char *text, void *results, GError **error)
{
    return results_save_log(results, name, text, error);
}

static bool has_unnamed_failure(const struct plan *plan)
{
    for (guint t = 0; t < plan->tests->len; t++) {
        const struct test *test = plan->tests->pdata[t];

        for (guint i = 0; job_is_matrix(test->job) && i < test->cells->len; i++) {
            if (cell_is_unnamed_failure(test->cells->pdata[i]))
                return true;
        }
    }
    return false;
}

static void experiment(const struct plan *plan, struct site *site, const char *folder,
                       GError **error)
{
    const struct options *options = site->options;
    const gint64 now = g_get_monotonic_time();
    const gint64 end = now + (now - options->started) / EXPERIMENTS_PART;
    const gint64 deadline = options->deadline ? MIN(end, options->deadline) : end;

    if (deadline - now < LEAST_EXPERIMENT_MICROSECONDS || process_interrupt() ||
        options_say_stop(options) || !has_unnamed_failure(plan))
        return;
    print_text("Varying some failed cells to see what matters, for %.1f s at most.",
               (double)(deadline - now) / G_USEC_PER_SEC);
    vary_failures(plan, site, folder, deadline, error);
}

static enum stop run_cells(struct results *results, struct plan *plan, const struct known *known,
                           const struct catalogue *catalogue, struct site *site, GError **error)
{
    g_auto(Recognition) recognition = recognition_new(catalogue, site, results->folder);
    const struct options *options = site->options;
    g_autofree char *platform = platform_describe(&results->run.platform);
    struct progress progress;

    progress_start(&progress, plan, options);
    print_text("Running %" G_GUINT64_FORMAT " %s of the %s level on %s", progress.cells,
               progress.cells == 1 ? "cell" : "cells", options->level, platform);
    if (!probe_scratch(site, plan, results->folder, error))
        return STOP_ERROR;

    const enum stop stopped =
        supervise((struct assignment){ site,
                                       plan,
                                       { keep_verdict, keep_log, NULL, results },
                                       options->deadline,
                                       known,
                                       &progress,
                                       &recognition,
                                       .breadth_first = options->budget > 0,
                                       .blocks = true,
                                       .shares_launches = options->budget == 0 &&
                                                          !option_value(options, OPTION_ALONE) &&
                                                          !g_getenv("MPITEST_RUSAGE") },
                  error);
    if (stopped == NOT_STOPPED && recheck_failures(plan, site, results, error))
        experiment(plan, site, results->folder, error);
    return stopped;
}

static bool keep_settings(const struct results *results, const GString *table, GError **error)
{
    g_autofree char *path = g_build_filename(results->folder, SETTINGS_FILE, NULL);

    return table->len == 0 || save_text(path, table, error);
}

bool execute(struct plan *plan, const struct known *known, struct results *results,
             const struct options *options, const struct suite *suite, GError **error)
{
    g_autoptr(Catalogue) catalogue = catalogue_open(options, suite, error);
    g_autoptr(GString) settings = g_string_new(NULL);
    g_auto(Site) site = { 0 };

    if (!catalogue)
        return false;
    if (known->takes_bugs && g_strcmp0(option_value(options, OPTION_CATALOGUE), CATALOGUE_OFF) == 0)
        return set_error(error, "-known=auto needs the catalogue, and -catalogue=off turns it off");
    if (!scratch_check(options, plan_has_file_tests(plan), error) ||
        !site_open(&site, options, suite, error) ||
        !read_back_profiles((struct informant){ &site.launcher, suite }, plan, settings, error) ||
        !probe_site(&site, plan, error) || !prepare(results, plan, known, &site, error) ||
        !keep_settings(results, settings, error))
        return false;

    const enum stop stopped = run_cells(results, plan, known, catalogue, &site, error);
    platform_absorb(&results->run.platform, &site.platform);
    for (guint i = 0; i < plan->tests->len; i++) {
        const struct test *test = plan->tests->pdata[i];

        if (test->counts[STATUS_PENDING] > 0)
            counts_add(&results->run.unreached, test->name, test->counts[STATUS_PENDING]);
    }
    /* The first error is the one to tell. */
    results_finish(results, stopped, *error ? NULL : error);
    return true;
}
