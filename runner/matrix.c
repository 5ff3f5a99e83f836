#include "runner/matrix.h"

#include "runner/backtrace.h"
#include "runner/blocking.h"
#include "runner/known.h"
#include "runner/launch.h"
#include "runner/text.h"

#include <string.h>

/* Launchers limit the command line; cells that do not fit wait for the next launch. */
#define MAX_SELECTION_BYTES 8000
#define MAX_LOSSES 3
#define MAX_FRUITLESS_LAUNCHES 2

struct matrix {
    struct run *run;
    const struct job *job;
    GPtrArray *asked;     /* the cells of this launch */
    unsigned fruitless;   /* launches in a row that died outside a cell before any had ended */
    struct cell *outside; /* the latest failure outside a cell */
    bool only_crashers;   /* all cells that are left are known to crash */
};

/* A cell that is known to crash may instead damage the heap and pass. So such cells run last, in
 * launches of their own, where the damage cannot kill a sound cell. */
static bool is_due(const struct matrix *matrix, const struct cell *cell)
{
    return run_wants(matrix->run, cell) &&
           (matrix->only_crashers || !known_reason(matrix->run->known, cell->id, STATUS_CRASH));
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
        if (!is_due(matrix, cells[i]))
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
        const int length = (int)(strlen(cell->id) - strlen(matrix->job->suffix));

        if (is_due(matrix, cell)) {
            g_ptr_array_add(matrix->asked, cell);
            words_add(words, "-cell=%.*s", length, cell->id);
            room -= length;
        }
    }
    return room;
}

static struct command make_command(struct matrix *matrix)
{
    struct run *run = matrix->run;
    const struct job *job = matrix->job;
    long room = MAX_SELECTION_BYTES;

    progress_erase(&run->progress);
    struct command command = launcher_command(&run->launcher, job->line, job->profile, NULL);
    words_add(command.words, "-events");
    options_for_program(&run->options, run->platform.gpu, job->line->ranks, command.words);
    if (job->restarts)
        words_add(command.words, "-restarts");
    words_add(command.words, "-stall=%" G_GUINT64_FORMAT,
              job->limit_is_given ? MAX(1, job->time_limit * 3 / 4) : 1);
    g_ptr_array_set_size(matrix->asked, 0);
    matrix->only_crashers |= !any_due(matrix);
    for (guint t = 0; t < job->tests->len && room > 0; t++) {
        const struct test *test = job->tests->pdata[t];

        if (test->counts[STATUS_PENDING] > 0)
            room = (job->by_id ? ask_by_id : ask_for_cells)(matrix, test, room, command.words);
    }
    return command;
}

/* Blocks the test's pending cells that the suspicion covers; all of them if it is null. */
static void block_cells(struct run *run, const struct test *test, const struct suspicion *suspicion,
                        const struct cell *cause, const char *message)
{
    /* They would count as known too. A rule about a program's start is about all of its cells. */
    const struct rule *rule = suspicion ? known_rule(run->known, cause->id, cause->status) : NULL;

    for (guint i = 0; i < test->cells->len; i++) {
        struct cell *cell = test->cells->pdata[i];

        if (cell->status == STATUS_PENDING && (!suspicion || suspicion_covers(suspicion, cell)) &&
            (!rule || rule_covers(rule, cell->id)))
            run_block(run, cell, cause, message);
    }
}

static void learn_from_death(struct run *run, const struct cell *cell)
{
    const struct suspicion *suspicion = cell->test->job->by_id ? NULL : blocking_add_death(cell);

    if (!suspicion)
        return;
    g_autofree char *condition = suspicion_describe(suspicion);
    g_autofree char *message =
        g_strdup_printf("not run: %u cells like it (%s) ended the job, such as %s",
                        suspicion->deaths, condition, suspicion->example->id);
    block_cells(run, cell->test, suspicion, suspicion->example, message);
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
            block_cells(matrix->run, test, NULL, matrix->outside, message);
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
    return launch->done && !launch->crash && ending->how == ENDING_EXITED && ending->status == 0;
}

/* The cell that the job died in, or null if it died in none. */
static struct cell *find_victim(const struct launch *launch)
{
    struct cell *cell = launch->crash ? launch->crashed : launch->open;

    return cell && cell->status == STATUS_PENDING ? cell : NULL;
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
    const char *phase = launch->done || !has_pending(matrix->asked) ? "finish" : "between";
    const struct cell *nearest = launch->crashed ? launch->crashed : launch->last;

    if (launch->ended == 0) {
        phase = "start";
        matrix->fruitless++;
    } else if (nearest && verdict.status == STATUS_CRASH) {
        verdict.known_reason = known_reason(matrix->run->known, nearest->id, STATUS_CRASH);
    }
    if (matrix->fruitless <= 1) { /* a second try adds nothing to the first one's report */
        matrix->outside = plan_add_outside(&matrix->run->plan, matrix->job, phase);
        verdict.near = nearest ? nearest : matrix->asked->pdata[0];
        run_record(matrix->run, matrix->outside, verdict);
    }
    if (matrix->fruitless == MAX_FRUITLESS_LAUNCHES)
        give_up(matrix, launch->started);
}

static void record_death(struct matrix *matrix, struct launch *launch, const struct ending *ending,
                         const char *log)
{
    struct cell *victim = find_victim(launch);
    const struct touch *touch = g_hash_table_lookup(launch->touches_by_cell, victim);
    g_autoptr(GPtrArray) frames = backtraces_top(touch ? touch->stacks : launch->stacks);
    g_autoptr(GString) message = describe_death(launch, ending, victim, touch);
    const bool hangs = ending->how == ENDING_TIMED_OUT && !launch->crash && !touch;
    struct verdict verdict = {
        .status = hangs ? STATUS_TIMEOUT : STATUS_CRASH,
        .message = message->str,
        .log = log,
        .frames = frames,
    };
    if (!victim) {
        record_outside(matrix, launch, verdict);
        return;
    }
    if (victim == launch->open)
        verdict.seconds = (double)(g_get_monotonic_time() - launch->opened) / G_USEC_PER_SEC;
    matrix->fruitless = 0;
    run_record(matrix->run, victim, verdict);
    learn_from_death(matrix->run, victim);
}

/* A cell whose end did not arrive stays pending, but not for ever. */
static void count_losses(struct run *run, const GPtrArray *cells, const char *log)
{
    const struct verdict verdict = {
        .status = STATUS_FAIL,
        .message = "its verdict never arrived, in " G_STRINGIFY(MAX_LOSSES) " launches",
        .log = log,
    };

    for (guint i = 0; i < cells->len; i++) {
        struct cell *cell = cells->pdata[i];

        if (cell->status == STATUS_PENDING && ++cell->losses >= MAX_LOSSES)
            run_record(run, cell, verdict);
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
        log = run_save_log(matrix->run, command, ending, &launch->output, stacks);
    }

    g_autoptr(GPtrArray) frames = backtraces_top(launch->stacks);
    if (aborted) {
        launch->held.log = log;
        launch->held.frames = frames;
    }
    launch_release(launch);
    launch_record_touches(launch, command->folder, log);
    if (aborted)
        learn_from_death(matrix->run, launch->last);
    else if (!well)
        record_death(matrix, launch, ending, log);
    count_losses(matrix->run, launch->done ? matrix->asked : launch->lost, log);
}

void matrix_run(struct run *run, const struct job *job)
{
    g_autoptr(GPtrArray) asked = g_ptr_array_new();
    struct matrix matrix = { .run = run, .job = job, .asked = asked };

    while (run_wants_job(run, job) && run_may_start(run)) {
        struct command command = make_command(&matrix);
        struct launch launch;
        struct ending ending;

        launch_init(&launch, run, job);
        if (launch_follow(&launch, &command, &ending) && !run->error &&
            ending.how != ENDING_STOPPED)
            settle(&matrix, &launch, &command, &ending);
        launch_release(&launch);
        launch_record_touches(&launch, command.folder, NULL);
        launch_clear(&launch);
        command_clear(&command);
    }
}
