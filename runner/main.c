/* runtests: lists -> plan -> probe -> launches -> cells.jsonl -> reports. */
#include "config.h"
#include "runner/batch.h"
#include "runner/execute.h"
#include "runner/explain/explain.h"
#include "runner/merge.h"
#include "runner/report/report.h"
#include "runner/sbatch.h"
#include "runner/secrets.h"
#include "runner/settings.h"
#include "runner/text.h"
#include "runner/turn.h"

#include <errno.h>
#include <stdlib.h>

static bool take_settings(struct run *run)
{
    static const enum option earlier_runs[] = { OPTION_BASELINE, OPTION_RERUN_FAILED };
    struct options *options = &run->options;
    const enum option mode = options->mode;

    if (mode == OPTION_RESUME || mode == OPTION_REPORT || mode == OPTION_RERUN_FAILED ||
        mode == OPTION_EXPLAIN) {
        g_autoptr(json_t) earlier = results_load_run(option_value(options, mode), &run->error);

        if (!earlier ||
            !settings_restore(options, json_object_get(earlier, "options"), &run->error))
            return false;
        if (mode != OPTION_RERUN_FAILED && !results_open(&run->results, options, &run->error))
            return false;
    }
    if (!options_interpret(options, &run->error))
        return false;
    if (options->budget > 0)
        run->deadline = run->started + (gint64)options->budget * G_USEC_PER_SEC;
    /* results/latest is about to move on. */
    for (size_t i = 0; i < G_N_ELEMENTS(earlier_runs); i++) {
        const char *given = option_value(options, earlier_runs[i]);
        g_autofree char *real = given ? realpath(given, NULL) : NULL;

        if (real)
            option_add(options, earlier_runs[i], options->sources[earlier_runs[i]], real);
    }
    process_echo(option_value(options, OPTION_DEBUG)     ? ECHO_OUTPUT
                 : option_value(options, OPTION_VERBOSE) ? ECHO_COMMANDS
                                                         : ECHO_NOTHING);
    secrets_note_environment();
    if (!option_value(options, OPTION_CORES) && !process_forbid_core_files(&run->error))
        return false;
    return report_can_be_written(options, &run->error);
}

/* Returns whether there are results to report. */
static bool act(struct run *run)
{
    const enum option mode = run->options.mode;

    if (mode == OPTION_REPORT)
        return true;
    if (mode == OPTION_EXPLAIN)
        return explain_run(run);
    if (mode == OPTION_MERGE)
        return merge_shards(&run->results, &run->options, &run->error);
    if (mode == OPTION_CHECKTESTS)
        return batch_check(run, &run->error);
    if (!execute_plan(run))
        return false;
    if (option_value(&run->options, OPTION_LIST)) {
        plan_print(&run->plan);
    } else if (mode == OPTION_SBATCH) {
        sbatch_write(run, &run->error);
    } else if (mode == OPTION_BATCH) {
        batch_write(run, &run->error);
    } else if (execute_prepare(run)) {
        execute_run(run);
        return true;
    }
    return false;
}

static enum exit_status obey(struct run *run, char *const *arguments)
{
    if (options_read_flags(&run->options, arguments, &run->error)) {
        if (option_value(&run->options, OPTION_HELP)) {
            flags_print_help();
        } else if (option_value(&run->options, OPTION_VERSION)) {
            puts("runtests (Memtrix) " PACKAGE_VERSION);
        } else if (process_catch_interrupts(&run->error) &&
                   suite_locate(&run->suite, &run->error) && take_settings(run) && act(run)) {
            /* The reports need the room. */
            plan_clear(&run->plan);
            return report_all(&run->results, &run->options, run->error);
        }
    }
    /* A reader such as head may have seen enough. */
    if (!run->error && (fflush(stdout) != 0 || ferror(stdout)) && errno != EPIPE)
        set_error(&run->error, "cannot write to standard output: %s", g_strerror(errno));
    print_problem(run->error);
    return run->error ? EXIT_NO_VERDICT : EXIT_PASSED;
}

int main(int argc G_GNUC_UNUSED, char **argv)
{
    struct run run = { .started = g_get_monotonic_time() };

    turn_take();

    const enum exit_status status = obey(&run, argv + 1);
    run_clear(&run);
    turn_give();
    return process_interrupt() ? EXIT_SIGNAL_BASE + process_interrupt() : (int)status;
}
