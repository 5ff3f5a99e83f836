#include "runner/supervise/ledger.h"

#include "runner/base/text.h"

/* Either may be null. */
struct excuse {
    const struct bug *bug;
    const struct rule *rule;
};

struct ledger ledger_new(struct assignment work)
{
    return (struct ledger){ work, .has_new_hang = work.has_failed,
                            .suspicions = g_hash_table_new_full(NULL, NULL, NULL, array_free),
                            .excuses = g_hash_table_new_full(NULL, NULL, NULL, g_free) };
}

void ledger_clear(struct ledger *ledger)
{
    g_hash_table_unref(ledger->suspicions);
    g_hash_table_unref(ledger->excuses);
}

static struct verdict completed(struct verdict verdict, const struct cell_id *id)
{
    verdict.id = id;
    symptom_take_frames(&verdict.symptom, verdict.frames);
    return verdict;
}

/* Fills what the excuse lacks, judging the failure as that of the cell with this id. */
static void find_excuse(struct ledger *ledger, const struct job *job, const char *text,
                        struct verdict verdict, struct excuse *excuse)
{
    g_autofree struct cell_id *id = id_parse(text);
    struct verdict failure = completed(verdict, id);

    if (!excuse->bug)
        excuse->bug = recognise(ledger->work.recognition, job, &failure, &ledger->error);
    failure.bug = excuse->bug ? excuse->bug->label.name : NULL;
    if (!excuse->rule)
        excuse->rule = known_rule(ledger->work.known, &failure);
}

static char *reason_for(const struct ledger *ledger, const struct job *job, struct excuse excuse)
{
    if (job->line->xfail)
        return g_strdup(job->line->xfail);
    if (excuse.bug && ledger->work.known && ledger->work.known->takes_bugs)
        return bug_label_describe(&excuse.bug->label);
    return excuse.rule ? g_strdup(excuse.rule->reason) : NULL;
}

static void write_down(struct ledger *ledger, struct cell *cell, const struct cell *planned,
                       struct verdict bare, struct excuse excuse)
{
    const struct assignment *work = &ledger->work;
    g_autofree struct cell_id *id = id_parse(cell->id);
    g_autofree char *reason = NULL;
    g_autoptr(GString) rerun = NULL;
    struct verdict verdict = completed(bare, id);

    verdict.near = planned == cell ? NULL : planned->id;
    verdict.line = planned->test->job->number;
    if (status_is_failure(verdict.status)) {
        g_autofree char *only = g_strconcat("-only=", planned->id, NULL);
        struct excuse *kept = g_new(struct excuse, 1);

        rerun = g_string_new(work->site->rerun);
        append_quoted(rerun, only);
        verdict.rerun = rerun->str;
        verdict.bug = excuse.bug ? excuse.bug->label.name : NULL;
        reason = reason_for(ledger, planned->test->job, excuse);
        verdict.known_reason = reason;
        *kept = excuse;
        g_hash_table_insert(ledger->excuses, cell, kept);
    }
    cell_set_status(cell, verdict.status, verdict.known_reason);
    cell->is_recognised = verdict.bug;
    ledger->has_new_hang |= verdict.status == STATUS_TIMEOUT && !verdict.known_reason;
    if (!ledger->error && work->sink.verdict(&verdict, work->sink.data, &ledger->error))
        progress_count(work->progress, cell);
}

bool ledger_needs_trace(const struct ledger *ledger, const struct cell *cell,
                        struct verdict verdict)
{
    g_autofree struct cell_id *id = status_is_failure(verdict.status) ? id_parse(cell->id) : NULL;
    const struct verdict failure = completed(verdict, id);

    return id && recognition_needs_trace(ledger->work.recognition, cell->test->job, &failure);
}

bool ledger_can_explain(struct ledger *ledger, const struct cell *cell, struct verdict verdict)
{
    struct excuse excuse = { NULL, NULL };

    find_excuse(ledger, cell->test->job, cell->id, verdict, &excuse);
    return excuse.bug || excuse.rule;
}

void ledger_record(struct ledger *ledger, struct cell *cell, struct verdict verdict)
{
    struct excuse excuse = { NULL, NULL };

    if (status_is_failure(verdict.status))
        find_excuse(ledger, cell->test->job, cell->id, verdict, &excuse);
    if (!process_interrupt() || !ledger_needs_trace(ledger, cell, verdict))
        write_down(ledger, cell, cell, verdict, excuse);
}

struct cell *ledger_record_stray(struct ledger *ledger, struct stray stray, struct verdict verdict)
{
    const struct job *job = stray.near->test->job;
    struct cell *cell = plan_add_outside(ledger->work.plan, job, stray.phase);
    struct excuse excuse = { stray.damage, NULL };

    find_excuse(ledger, job, cell->id, verdict, &excuse);
    if (stray.is_nears_doing)
        find_excuse(ledger, job, stray.near->id, verdict, &excuse);
    write_down(ledger, cell, stray.near, verdict, excuse);
    return cell;
}

static struct excuse excuse_of(const struct ledger *ledger, const struct cell *cell)
{
    const struct excuse *excuse = g_hash_table_lookup(ledger->excuses, cell);

    return excuse ? *excuse : (struct excuse){ NULL, NULL };
}

const struct bug *ledger_bug_of(const struct ledger *ledger, const struct cell *cell)
{
    return excuse_of(ledger, cell).bug;
}

bool ledger_may_block(const struct ledger *ledger, const struct cell *cell,
                      const struct cell *cause)
{
    const struct excuse excuse = excuse_of(ledger, cause);
    g_autofree struct cell_id *id = id_parse(cell->id);
    const struct verdict blocked = { STATUS_BLOCKED, id,
                                     .bug = excuse.bug ? excuse.bug->label.name : NULL };

    return (!excuse.bug || bug_covers(excuse.bug, &blocked)) &&
           (!excuse.rule || rule_covers(excuse.rule, &blocked));
}

const struct bug *ledger_certain_death(const struct ledger *ledger, const struct cell *cell,
                                       guint hangs)
{
    const struct bug *bug = excuse_of(ledger, cell).bug;
    guint seen = 0;

    for (guint i = 0; bug && i < cell->test->cells->len; i++) {
        const struct cell *other = cell->test->cells->pdata[i];

        if (other->status == STATUS_PASS && ledger_may_block(ledger, other, cell))
            return NULL;
        seen += other->status == STATUS_TIMEOUT && excuse_of(ledger, other).bug == bug;
    }
    return bug && (seen >= hangs || bug->label.class == BUG_UNSUPPORTED) ? bug : NULL;
}

void ledger_block(struct ledger *ledger, struct cell *cell, const struct cell *cause,
                  const char *message)
{
    const struct verdict verdict = { STATUS_BLOCKED, .message = message, .blocked_by = cause->id,
                                     .counts_as = cause->status };

    write_down(ledger, cell, cell, verdict, excuse_of(ledger, cause));
}

static char *save_log(struct ledger *ledger, const char *name, const char *text)
{
    const struct sink *sink = &ledger->work.sink;

    return ledger->error || !sink->log ? NULL : sink->log(name, text, sink->data, &ledger->error);
}

char *ledger_open_log(struct ledger *ledger)
{
    return save_log(ledger, NULL, "The run ended before this launch did.\n");
}

char *ledger_save_log(struct ledger *ledger, const char *name, const struct command *command,
                      const struct ending *ending, const struct transcript *output,
                      const char *appendix)
{
    g_autofree char *words = command_text(command);
    g_autofree char *how = ending_describe(ending);
    g_autofree char *text = transcript_text(output);
    g_autofree char *log = g_strdup_printf("%s\nIt ran for %.1f s and %s.\n\n%s\n%s", words,
                                           ending->seconds, how, text, appendix);

    return save_log(ledger, name, log);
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
