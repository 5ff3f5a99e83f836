#include "runner/supervise/ledger.h"

#include "runner/base/text.h"

static const char *reason_for(const struct ledger *ledger, const struct job *job,
                              const struct cell *cell, enum status status)
{
    return job->line->xfail ? job->line->xfail : known_reason(ledger->work.known, cell->id, status);
}

void ledger_record(struct ledger *ledger, struct cell *cell, const struct cell *near,
                   struct verdict verdict)
{
    const struct assignment *work = &ledger->work;
    const struct cell *planned = near ? near : cell;
    g_autofree struct cell_id *id = id_parse(cell->id);
    g_autoptr(GString) rerun = NULL;

    verdict.id = id;
    verdict.near = near ? near->id : NULL;
    verdict.line = planned->test->job->number;
    if (status_is_failure(verdict.status)) {
        g_autofree char *only = g_strconcat("-only=", planned->id, NULL);

        rerun = g_string_new(work->site->rerun);
        append_quoted(rerun, only);
        verdict.rerun = rerun->str;
        symptom_take_frames(&verdict.symptom, verdict.frames);
        if (verdict.status != STATUS_BLOCKED && !verdict.known_reason)
            verdict.known_reason = reason_for(ledger, planned->test->job, cell, verdict.status);
    }
    cell_set_status(cell, verdict.status, verdict.known_reason);
    ledger->has_new_hang |= verdict.status == STATUS_TIMEOUT && !verdict.known_reason;
    if (!ledger->error && work->sink.verdict(&verdict, work->sink.data, &ledger->error))
        progress_count(work->progress, cell);
}

void ledger_block(struct ledger *ledger, struct cell *cell, const struct cell *cause,
                  const char *message)
{
    const struct verdict verdict = {
        .status = STATUS_BLOCKED,
        .message = message,
        .blocked_by = cause->id,
        .counts_as = cause->status,
        .known_reason = reason_for(ledger, cell->test->job, cause, cause->status),
    };

    ledger_record(ledger, cell, NULL, verdict);
}

char *ledger_save_log(struct ledger *ledger, const struct command *command,
                      const struct ending *ending, const struct transcript *output,
                      const char *appendix)
{
    const struct sink *sink = &ledger->work.sink;
    g_autofree char *words = command_text(command);
    g_autofree char *how = ending_describe(ending);
    g_autofree char *text = transcript_text(output);
    g_autofree char *log = g_strdup_printf("%s\nIt ran for %.1f s and %s.\n\n%s\n%s", words,
                                           ending->seconds, how, text, appendix);

    return ledger->error || !sink->log ? NULL : sink->log(log, sink->data, &ledger->error);
}

void ledger_take_error(struct ledger *ledger, GError *error)
{
    if (ledger->error)
        g_clear_error(&error);
    else
        ledger->error = error;
}

bool ledger_goes_on(const struct ledger *ledger)
{
    return !ledger->error && !process_interrupt() && ledger->stopped == NOT_STOPPED;
}

bool ledger_may_start(struct ledger *ledger)
{
    if (options_say_stop(ledger->work.site->options))
        ledger->stopped = STOP_FILE;
    if (ledger->work.deadline > 0 && g_get_monotonic_time() >= ledger->work.deadline)
        ledger->stopped = STOP_BUDGET;
    return ledger_goes_on(ledger);
}

bool ledger_wants(const struct ledger *ledger, const struct cell *cell)
{
    return cell->status == STATUS_PENDING && cell->wave <= ledger->wave;
}

bool ledger_wants_job(const struct ledger *ledger, const struct job *job)
{
    for (guint t = 0; t < job->tests->len; t++) {
        const struct test *test = job->tests->pdata[t];

        for (guint i = test->counts[STATUS_PENDING] > 0 ? test->cells->len : 0; i-- > 0;) {
            if (ledger_wants(ledger, test->cells->pdata[i]))
                return true;
        }
    }
    return false;
}
