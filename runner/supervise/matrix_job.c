#include "runner/supervise/matrix_job.h"

#include "runner/base/text.h"
#include "runner/supervise/backtrace.h"
#include "runner/supervise/blocking.h"
#include "runner/supervise/follower.h"

#include <string.h>

/* Launchers limit the command line; cells that do not fit wait for the next launch. */
#define MAX_SELECTION_BYTES 8000
#define MAX_LOSSES 3
#define MAX_FRUITLESS_LAUNCHES 2

struct matrix {
    struct ledger *ledger;
    const struct job *job;
    GPtrArray *retrials;
    GPtrArray *asked;     /* the cells of this launch */
    unsigned fruitless;   /* launches in a row that died outside a cell before any had ended */
    struct cell *outside; /* the latest failure outside a cell */
    bool only_crashers;   /* all cells that are left run last */
};

/* A cell that is known to crash may instead damage the heap and pass. So such cells run last, in
 * launches of their own, where the damage cannot kill a sound cell. */
static void mark_crashers(const struct ledger *ledger, const struct job *job)
{
    for (guint t = 0; t < job->tests->len; t++) {
        const struct test *test = job->tests->pdata[t];

        for (guint i = 0; i < test->cells->len; i++) {
            struct cell *cell = test->cells->pdata[i];

            if (ledger_wants(ledger, cell))
                cell->runs_last = known_foresees(ledger->work.known, cell->id, STATUS_CRASH) ||
                                  recognition_foresees_damage(ledger->work.recognition, cell);
        }
    }
}

static bool is_due(const struct matrix *matrix, const struct cell *cell)
{
    return ledger_wants(matrix->ledger, cell) && (matrix->only_crashers || !cell->runs_last);
}

static bool any_due(const struct matrix *matrix)
{
    for (guint t = 0; t < matrix->job->tests->len; t++) {
        const struct test *test = matrix->job->tests->pdata[t];

        for (guint i = 0; i < test->cells->len; i++) {
            if (is_due(matrix, test->cells->pdata[i]))
                return true;
        }
    }
    return false;
}

/* Adds -cells=TEST:RANGES for the due cells that fit into `room`. Returns the room left. */
static long ask_for_cells(struct matrix *matrix, const struct test *test, long room,
                          GPtrArray *words)
{
    struct cell **cells = (struct cell **)test->cells->pdata;
    g_autoptr(GString) option = g_string_new(NULL);
    char separator = ':';

    g_string_printf(option, "-cells=%s", test->name);
    for (guint i = 0; i < test->cells->len; i++) {
        if (!is_due(matrix, cells[i]) || cells[i]->index == NO_INDEX)
            continue;
        const guint first = i;
        g_ptr_array_add(matrix->asked, cells[i]);
        while (i + 1 < test->cells->len && is_due(matrix, cells[i + 1]) &&
               cells[i + 1]->index == cells[i]->index + 1)
            g_ptr_array_add(matrix->asked, cells[++i]);
        g_string_append_printf(option, "%c%u", separator, cells[first]->index);
        if (i > first)
            g_string_append_printf(option, "-%u", cells[i]->index);
        separator = ',';
        if ((long)option->len >= room)
            break;
    }
    if (separator == ':')
        return room;
    words_add(words, "%s", option->str);
    return room - (long)option->len;
}

static long ask_by_id(struct matrix *matrix, const struct test *test, long room, GPtrArray *words)
{
    for (guint i = 0; i < test->cells->len && room > 0; i++) {
        struct cell *cell = test->cells->pdata[i];

        if (is_due(matrix, cell)) {
            g_autofree char *id = job_own_id(matrix->job, cell->id);

            g_ptr_array_add(matrix->asked, cell);
            words_add(words, "-cell=%s", id);
            room -= (long)strlen(id);
        }
    }
    return room;
}

static struct command make_command(struct matrix *matrix)
{
    const struct site *site = matrix->ledger->work.site;
    const struct job *job = matrix->job;
    long room = MAX_SELECTION_BYTES;

    progress_erase(matrix->ledger->work.progress);
    struct command command = site_command(site, job, NULL);
    words_add(command.words, "-events");
    options_for_program(site->options, site->platform.gpu, job->ranks, command.words);
    if (job->program != FIRST_RELEASE_PROGRAM)
        words_add(command.words, "-restarts");
    words_add(command.words, "-stall=%" G_GUINT64_FORMAT,
              job->limit_is_given ? MAX(1, job->time_limit * 3 / 4) : 1);
    g_ptr_array_set_size(matrix->asked, 0);
    matrix->only_crashers |= !any_due(matrix);
    for (guint t = 0; t < job->tests->len && room > 0; t++)
        room = ask_for_cells(matrix, job->tests->pdata[t], room, command.words);

    /* A program takes indices or ids, not both. */
    const bool has_indices = matrix->asked->len > 0;
    for (guint t = 0; t < job->tests->len && !has_indices; t++)
        room = ask_by_id(matrix, job->tests->pdata[t], room, command.words);
    return command;
}

/* Blocks the test's pending cells that the suspicion covers; all of them if it is null. */
static void block_cells(struct ledger *ledger, const struct test *test,
                        const struct suspicion *suspicion, const struct cell *cause,
                        const char *message)
{
    for (guint i = 0; i < test->cells->len; i++) {
        struct cell *cell = test->cells->pdata[i];

        /* What excuses a program's start is about all of its cells. */
        if (cell->status == STATUS_PENDING &&
            (!suspicion ||
             (suspicion_covers(suspicion, cell) && ledger_may_block(ledger, cell, cause))))
            ledger_block(ledger, cell, cause, message);
    }
}

static bool have_one_pair(const struct cell *one, const struct cell *other)
{
    g_autofree struct cell_id *first = id_parse(one->id), *second = id_parse(other->id);

    return id_is(first, "even", id_value(second, "even")) &&
           id_is(first, "odd", id_value(second, "odd"));
}

static void block_by_bug(struct ledger *ledger, const struct test *test, const struct cell *cause,
                         const struct bug *bug)
{
    g_autofree char *message =
        g_strdup_printf("not run: the bug %s has struck each cell like it, and ended the job in %s",
                        bug->label.name, cause->id);
    /* Each pair has a square of its own in the support table. */
    const bool needs_pair = bug->label.class == BUG_UNSUPPORTED;

    for (guint i = 0; i < test->cells->len; i++) {
        struct cell *cell = test->cells->pdata[i];

        if (cell->status == STATUS_PENDING && ledger_may_block(ledger, cell, cause) &&
            (!needs_pair || have_one_pair(cell, cause)))
            ledger_block(ledger, cell, cause, message);
    }
}

/* A bug's condition may say what no suspicion can, such as "any value but these". What the MPI does
 * not support is not tried again on other rank counts, unless those lines may be running. */
static void block_certain_deaths(struct ledger *ledger, const struct cell *cell)
{
    const struct bug *bug = ledger_certain_death(ledger, cell, BLOCKING_DEATHS);
    const GPtrArray *tests = ledger->work.plan->tests;
    const bool crosses_lines =
        bug && bug->label.class == BUG_UNSUPPORTED && ledger->work.site->options->jobs <= 1;

    for (guint i = 0; bug && i < tests->len; i++) {
        const struct test *test = tests->pdata[i];

        if (test == cell->test || (crosses_lines && strcmp(test->name, cell->test->name) == 0 &&
                                   strcmp(test->job->suffix, cell->test->job->suffix) == 0))
            block_by_bug(ledger, test, cell, bug);
    }
}

static void learn_from_death(struct ledger *ledger, const struct cell *cell)
{
    const struct suspicion *suspicion = ledger->work.blocks && cell->status != STATUS_PENDING
                                            ? blocking_add_death(ledger->suspicions, cell)
                                            : NULL;

    if (ledger->work.blocks)
        block_certain_deaths(ledger, cell);
    if (!suspicion)
        return;
    g_autofree char *condition = suspicion_describe(suspicion);
    g_autofree char *message =
        g_strdup_printf("not run: %u cells like it (%s) ended the job, such as %s",
                        suspicion->deaths, condition, suspicion->example->id);
    block_cells(ledger, cell->test, suspicion, suspicion->example, message);
}

/* If the program never got going, its other tests will fare no better than the first. */
static void give_up(struct matrix *matrix, bool started)
{
    const struct cell *first = matrix->asked->pdata[0];
    g_autofree char *message =
        g_strdup_printf("not run: the job keeps dying before it; see %s", matrix->outside->id);

    for (guint t = 0; t < matrix->job->tests->len; t++) {
        const struct test *test = matrix->job->tests->pdata[t];

        if (!started || test == first->test)
            block_cells(matrix->ledger, test, NULL, matrix->outside, message);
    }
    matrix->fruitless = 0;
}

static bool held_failure(const struct launch *launch)
{
    return launch->last && status_is_failure(launch->held.status);
}

/* Whether a rank reported a failure and then took the job down on purpose. */
static bool was_aborted(const struct launch *launch, const struct ending *ending)
{
    if (launch->done || launch->finished || !held_failure(launch))
        return false;
    if (launch->crash)
        return launch->crashed == launch->last;
    return !launch->open && ending->how == ENDING_EXITED && ending->status != 0;
}

static bool ended_well(const struct launch *launch, const struct ending *ending)
{
    if (launch->restarts && launch->ended > 0)
        return true;
    return launch->done && !launch->crash && ending_is_clean(ending);
}

/* The cell that the job died in, or null if it died in none. */
static struct cell *find_victim(const struct launch *launch)
{
    struct cell *cell = launch->crash ? launch->crashed : launch->open;

    if (!cell || cell->status != STATUS_PENDING)
        return NULL;
    return g_hash_table_contains(launch->docket.doubted, cell) ? NULL : cell;
}

static GString *describe_death(const struct launch *launch, const struct ending *ending,
                               const struct cell *victim, const struct touch *touch)
{
    g_autofree char *how = ending_describe(ending);
    GString *message = g_string_new(NULL);

    if (touch)
        g_string_printf(message, "%s; then ", touch->cause);
    if (launch->crash)
        g_string_append_printf(message, "%s; ", launch->crash);
    g_string_append_printf(message, "the job %s", how);
    if (victim)
        launch_append_notes(launch, victim, message);
    else if (launch->crashed || launch->last)
        g_string_append_printf(message, " after %s%s",
                               (launch->crashed ? launch->crashed : launch->last)->id,
                               launch->done ? "" : ", and never reported that it was done");
    else
        g_string_append(message, " before any cell had ended");
    if (launch->stacks->len == 0)
        transcript_quote(&launch->output, message);
    return message;
}

static bool has_pending(const GPtrArray *cells)
{
    for (guint i = cells->len; i-- > 0;) {
        if (((const struct cell *)cells->pdata[i])->status == STATUS_PENDING)
            return true;
    }
    return false;
}

static void record_outside(struct matrix *matrix, const struct launch *launch,
                           struct verdict verdict)
{
    const struct cell *nearest = launch->crashed ? launch->crashed : launch->last;
    struct stray stray = { launch->done || !has_pending(matrix->asked) ? "finish" : "between",
                           .near = nearest ? nearest : matrix->asked->pdata[0] };

    if (launch->ended == 0) {
        stray.phase = "start";
        matrix->fruitless++;
    } else {
        stray.is_nears_doing = nearest && nearest->runs_last && verdict.status == STATUS_CRASH;
        stray.damage = docket_damage(&launch->docket);
    }
    if (matrix->fruitless <= 1) /* a second try adds nothing to the first one's report */
        matrix->outside = ledger_record_stray(matrix->ledger, stray, verdict);
    if (matrix->fruitless == MAX_FRUITLESS_LAUNCHES)
        give_up(matrix, launch->started);
}

/* On an abort a launcher may drop the last events, and with them the start of the guilty cell. */
static bool retries_for_next_cell(const struct matrix *matrix, struct cell *victim,
                                  struct verdict verdict)
{
    struct ledger *ledger = matrix->ledger;
    guint place = 0;

    if (!g_ptr_array_find(matrix->asked, victim, &place) || place + 1 == matrix->asked->len ||
        victim->losses + 1 >= MAX_LOSSES || ledger_can_explain(ledger, victim, verdict))
        return false;

    const struct cell *next = matrix->asked->pdata[place + 1];
    const struct bug *bug = recognition_deadly_bug(ledger->work.recognition, next, &ledger->error);
    if (bug) {
        victim->losses++;
        retrials_add(matrix->retrials, (struct retrial){ victim, bug, next }, &verdict);
    }
    return bug != NULL;
}

static void record_death(struct matrix *matrix, struct launch *launch, const struct ending *ending,
                         const char *log)
{
    struct cell *victim = find_victim(launch);
    const struct touch *touch = g_hash_table_lookup(launch->touches, victim);
    g_autoptr(GPtrArray) frames = backtraces_top(touch ? touch->stacks : launch->stacks);
    g_autoptr(GString) message = describe_death(launch, ending, victim, touch);
    const bool hangs = ending->how == ENDING_TIMED_OUT && !launch->crash && !touch;
    struct verdict verdict = {
        .status = hangs ? STATUS_TIMEOUT : STATUS_CRASH,
        .symptom = touch ? touch->symptom : launch->crash_symptom,
        .traits = launch_traits(launch, victim),
        .message = message->str,
        .log = log,
        .frames = frames,
    };

    if (hangs)
        verdict.symptom.kind = MTEST_HANG;
    if (!victim) {
        record_outside(matrix, launch, verdict);
        return;
    }
    /* A launcher may drop the verdict of a rank that reported an error and then aborted. And after
     * an error, the ranks may wait for a message that was never sent. */
    if (victim == launch->erring && launch->error.kind != MTEST_NO_SYMPTOM && !touch &&
        !launch->crash) {
        verdict.status = STATUS_FAIL;
        verdict.symptom = launch->error;
    }
    if (victim == launch->open)
        verdict.seconds = (double)(g_get_monotonic_time() - launch->opened) / G_USEC_PER_SEC;
    matrix->fruitless = 0;
    if (verdict.status == STATUS_CRASH && !launch->crash && !touch &&
        retries_for_next_cell(matrix, victim, verdict))
        return;
    docket_add(&launch->docket, victim, verdict);
    docket_settle(&launch->docket, log);
    learn_from_death(matrix->ledger, victim);
}

/* A cell whose end did not arrive stays pending, but not for ever. */
static void count_losses(const struct docket *docket, const GPtrArray *cells, const char *log)
{
    static const char message[] =
        "its verdict never arrived, in " G_STRINGIFY(MAX_LOSSES) " launches";
    const struct verdict verdict = { STATUS_FAIL, .symptom = symptom_of_message(message),
                                     .message = message, .log = log };

    for (guint i = 0; i < cells->len; i++) {
        struct cell *cell = cells->pdata[i];

        if (cell->status == STATUS_PENDING && !g_hash_table_contains(docket->doubted, cell) &&
            ++cell->losses >= MAX_LOSSES)
            ledger_record(docket->ledger, cell, verdict);
    }
}

static void settle(struct matrix *matrix, struct launch *launch, const struct command *command,
                   const struct ending *ending)
{
    const bool well = ended_well(launch, ending);
    const bool aborted = !well && was_aborted(launch, ending);
    g_autofree char *log = NULL;

    if (launch->ended > 0)
        matrix->fruitless = 0;
    if (!well || launch->any_failed || (!launch->restarts && launch->ended < matrix->asked->len)) {
        backtraces_resolve(launch->stacks, command->folder);
        g_autofree char *stacks = backtraces_text(launch->stacks);
        log = ledger_save_log(matrix->ledger, launch->docket.log, command, ending, &launch->output,
                              stacks);
    }

    g_autoptr(GPtrArray) frames = backtraces_top(launch->stacks);
    if (aborted) {
        launch->held.log = log;
        launch->held.frames = frames;
    }
    launch_settle(launch, command->folder, log);
    if (aborted)
        learn_from_death(matrix->ledger, launch->last);
    else if (!well)
        record_death(matrix, launch, ending, log);
    count_losses(&launch->docket, launch->done ? matrix->asked : launch->lost, log);
}

void matrix_job_run(struct ledger *ledger, const struct job *job)
{
    g_autoptr(GPtrArray) asked = g_ptr_array_new(), retrials = retrials_new();
    struct matrix matrix = { .ledger = ledger, .job = job, .retrials = retrials, .asked = asked };

    mark_crashers(ledger, job);
    while (ledger_wants_job(ledger, job) && ledger_may_start(ledger)) {
        g_auto(Command) command = make_command(&matrix);
        struct launch launch;
        struct ending ending;

        launch_init(&launch, ledger, job, retrials);
        if (launch_follow(&launch, &command, &ending) && ending.how != ENDING_STOPPED)
            settle(&matrix, &launch, &command, &ending);
        launch_settle(&launch, command.folder, NULL);
        launch_clear(&launch);
    }
    retrials_close(retrials, ledger);
}
