/* runtests: lists -> plan -> probe -> launches -> cells.jsonl -> summary. */
#include "config.h"
#include "runner/known.h"
#include "runner/matrix.h"
#include "runner/plain.h"
#include "runner/scratch.h"
#include "runner/summary.h"
#include "runner/text.h"

#include <errno.h>

enum { EXIT_PASSED, EXIT_FAILED, EXIT_NO_VERDICT, EXIT_SIGNAL_BASE = 128 };

static bool make_plan(struct run *run)
{
    GError **error = &run->error;

    if (!process_catch_interrupts(error) || !suite_locate(&run->suite, error))
        return false;
    run->known = known_read(run->options.known, error);
    if (!run->known)
        return false;
    run->lines = testlist_read(run->options.lists, &run->suite, error);
    return run->lines && plan_make(&run->plan, run->lines, &run->options, error);
}

static bool prepare(struct run *run)
{
    const guint cells = g_hash_table_size(run->plan.cells);
    GError **error = &run->error;

    if (!launcher_open(&run->launcher, &run->options, &run->suite, error) ||
        !probe_platform(&run->platform, &run->launcher, &run->options, &run->suite,
                        plan_has_matrix(&run->plan), error) ||
        !results_open(&run->results, &run->options, &run->platform, cells, error))
        return false;

    g_autofree char *platform = platform_describe(&run->platform);
    print_text("Running %u %s of the %s level on %s", cells, cells == 1 ? "cell" : "cells",
               run->options.level, platform);
    run->rerun = options_rerun_command(&run->options, run->suite.runner, run->platform.gpu);
    return true;
}

static void run_jobs(struct run *run)
{
    progress_start(&run->progress, &run->plan);
    run->launcher.scratch = scratch_folder_make(run->results.folder, &run->error);
    for (guint i = 0; i < run->plan.jobs->len && run_goes_on(run); i++) {
        const struct job *job = run->plan.jobs->pdata[i];

        if (job->is_matrix)
            matrix_run(run, job);
        else
            plain_run(run, job);
    }
    progress_erase(&run->progress);
    if (run->launcher.scratch)
        scratch_folder_remove(run->launcher.scratch);
}

static void print_error(struct run *run)
{
    if (run->error) {
        g_autofree char *message = printable(run->error->message);
        fprintf(stderr, "runtests: %s\n", message);
    }
}

static int conclude(struct run *run)
{
    const struct totals *totals = &run->results.totals;
    const guint64 passed = totals->of[STATUS_PASS], skipped = totals->of[STATUS_SKIP];
    const guint64 failed = totals_failed(totals);
    const bool complete = run_goes_on(run);
    g_autofree char *platform = platform_describe(&run->platform);

    /* The first error is the one to tell. */
    results_finish(&run->results, &run->platform, complete, run->error ? NULL : &run->error);
    if (failed + skipped > 0)
        summary_print(run->results.folder, run->error ? NULL : &run->error);
    if (run_goes_on(run) && passed + failed == 0)
        set_error(&run->error, "every cell was skipped, so there is no verdict");
    print_error(run);

    print_text("\nRan on %s\nResults: %s", platform, run->results.folder);
    if (!complete)
        print_text("The run is incomplete: %" G_GUINT64_FORMAT " cells did not run.",
                   run->progress.cells - run->progress.cells_done);
    if (totals->known > 0)
        print_text("Failures: %" G_GUINT64_FORMAT " known, %" G_GUINT64_FORMAT " new.",
                   totals->known, failed - totals->known);
    print_text("%" G_GUINT64_FORMAT " passed, %" G_GUINT64_FORMAT " failed, %" G_GUINT64_FORMAT
               " skipped",
               passed, failed, skipped);
    if (run->error)
        return EXIT_NO_VERDICT;
    return failed > totals->known ? EXIT_FAILED : EXIT_PASSED;
}

static int obey(struct run *run, char *const *arguments)
{
    if (options_parse(&run->options, arguments, &run->error)) {
        if (run->options.help || run->options.version) {
            puts(run->options.help ? options_help : "runtests (Memtrix) " PACKAGE_VERSION);
        } else if (make_plan(run) && run->options.list) {
            plan_print(&run->plan);
        } else if (!run->error && prepare(run)) {
            run_jobs(run);
            return conclude(run);
        }
    }
    if (!run->error && (fflush(stdout) != 0 || ferror(stdout)))
        set_error(&run->error, "cannot write to standard output: %s", g_strerror(errno));
    print_error(run);
    return run->error ? EXIT_NO_VERDICT : EXIT_PASSED;
}

int main(int argc G_GNUC_UNUSED, char **argv)
{
    struct run run = { 0 };
    int status = obey(&run, argv + 1);

    run_clear(&run);
    return process_interrupt() ? EXIT_SIGNAL_BASE + process_interrupt() : status;
}
