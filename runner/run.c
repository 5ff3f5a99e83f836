#include "runner/run.h"

#include "runner/known.h"
#include "runner/text.h"

void run_record(struct run *run, struct cell *cell, struct verdict verdict,
                const struct cell *rerun_cell)
{
    g_autoptr(GString) rerun = NULL;

    if (status_is_failure(verdict.status)) {
        g_autofree char *only = g_strconcat("-only=", (rerun_cell ? rerun_cell : cell)->id, NULL);

        rerun = g_string_new(run->rerun);
        append_quoted(rerun, only);
        verdict.rerun = rerun->str;
        if (verdict.status != STATUS_BLOCKED && !verdict.known_reason)
            verdict.known_reason = known_reason(run->known, cell->id, verdict.status);
    }
    cell->status = verdict.status;
    cell->known = verdict.known_reason;
    if (cell->test) {
        cell->test->counts[STATUS_PENDING]--;
        cell->test->counts[verdict.status]++;
        cell->test->known += cell->known;
    }
    if (!run->error && results_append(&run->results, cell->id, &verdict, &run->error))
        progress_count(&run->progress, cell);
}

void run_block(struct run *run, struct cell *cell, const struct cell *cause, const char *message)
{
    const struct verdict verdict = {
        .status = STATUS_BLOCKED,
        .message = message,
        .blocked_by = cause->id,
        .known_reason = known_reason(run->known, cause->id, cause->status),
    };

    run_record(run, cell, verdict, NULL);
}

char *run_save_log(struct run *run, const struct command *command, const struct ending *ending,
                   const struct transcript *output, const char *appendix)
{
    g_autoptr(GString) log = g_string_new("cd");
    g_autofree char *how = ending_describe(ending);
    g_autofree char *text = transcript_text(output);

    if (run->error)
        return NULL;
    append_quoted(log, command->folder);
    g_string_append(log, " &&");
    for (guint i = 0; i < command->words->len; i++)
        append_quoted(log, command->words->pdata[i]);
    g_string_append_printf(log, "\nIt ran for %.1f s and %s.\n\n%s\n%s", ending->seconds, how, text,
                           appendix);
    return results_save_log(&run->results, log->str, &run->error);
}

bool run_goes_on(const struct run *run)
{
    return !run->error && !process_interrupt();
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
    g_clear_pointer(&run->lines, g_ptr_array_unref);
    suite_clear(&run->suite);
    options_clear(&run->options);
}
