#include "runner/run.h"

#include "runner/known.h"
#include "runner/text.h"

static const char *reason_for(const struct run *run, const struct job *job, const struct cell *cell,
                              enum status status)
{
    return job->line->xfail ? job->line->xfail : known_reason(run->known, cell->id, status);
}

void run_record(struct run *run, struct cell *cell, struct verdict verdict)
{
    const struct cell *planned = verdict.near ? verdict.near : cell;
    g_autoptr(GString) rerun = NULL;

    verdict.line = planned->test->job->number;
    if (status_is_failure(verdict.status)) {
        g_autofree char *only = g_strconcat("-only=", planned->id, NULL);

        rerun = g_string_new(run->rerun);
        append_quoted(rerun, only);
        verdict.rerun = rerun->str;
        if (verdict.status != STATUS_BLOCKED && !verdict.known_reason)
            verdict.known_reason = reason_for(run, planned->test->job, cell, verdict.status);
    }
    cell_set_status(cell, verdict.status, verdict.known_reason);
    run->has_new_hang |= verdict.status == STATUS_TIMEOUT && !verdict.known_reason;
    if (run->error)
        return;

    g_autoptr(json_t) entry = journal_cell(cell->id, &verdict);
    if (run->verdicts)
        json_object_set(run->verdicts, cell->id, entry);
    if (run->aside && !journal_append(run->aside, entry))
        cannot_write(run->results.folder, &run->error);
    else if (!run->aside && results_append(&run->results, entry, &run->error))
        progress_count(&run->progress, cell);
}

void run_block(struct run *run, struct cell *cell, const struct cell *cause, const char *message)
{
    const struct verdict verdict = {
        .status = STATUS_BLOCKED,
        .message = message,
        .blocked_by = cause,
        .known_reason = reason_for(run, cell->test->job, cause, cause->status),
    };

    run_record(run, cell, verdict);
}

char *run_save_log(struct run *run, const struct command *command, const struct ending *ending,
                   const struct transcript *output, const char *appendix)
{
    g_autofree char *words = command_text(command);
    g_autofree char *how = ending_describe(ending);
    g_autofree char *text = transcript_text(output);
    g_autofree char *log = g_strdup_printf("%s\nIt ran for %.1f s and %s.\n\n%s\n%s", words,
                                           ending->seconds, how, text, appendix);

    return run->error || run->verdicts ? NULL : results_save_log(&run->results, log, &run->error);
}

bool run_goes_on(const struct run *run)
{
    return !run->error && !process_interrupt() && !run->stopped;
}

static bool run_has_time(struct run *run)
{
    if (run->deadline == 0 || g_get_monotonic_time() < run->deadline)
        return true;
    run->stopped = "budget";
    return false;
}

bool run_may_start(struct run *run)
{
    const char *named = option_value(&run->options, OPTION_STOPFILE);

    if (g_file_test(named ? named : ".stopfile", G_FILE_TEST_EXISTS))
        run->stopped = "stopfile";
    return run_has_time(run) && run_goes_on(run);
}

bool run_wants(const struct run *run, const struct cell *cell)
{
    return cell->status == STATUS_PENDING && cell->wave <= run->wave;
}

bool run_wants_job(const struct run *run, const struct job *job)
{
    for (guint t = 0; t < job->tests->len; t++) {
        const struct test *test = job->tests->pdata[t];

        for (guint i = test->counts[STATUS_PENDING] > 0 ? test->cells->len : 0; i-- > 0;) {
            if (run_wants(run, test->cells->pdata[i]))
                return true;
        }
    }
    return false;
}

void run_clear(struct run *run)
{
    g_clear_error(&run->error);
    g_free(run->rerun);
    results_clear(&run->results);
    platform_clear(&run->platform);
    launcher_clear(&run->launcher);
    plan_clear(&run->plan);
    g_clear_pointer(&run->known, g_ptr_array_unref);
    g_clear_pointer(&run->profiles, g_ptr_array_unref);
    g_clear_pointer(&run->lines, g_ptr_array_unref);
    suite_clear(&run->suite);
    options_clear(&run->options);
}
