#include "runner/launch.h"

#include "runner/backtrace.h"
#include "runner/known.h"
#include "runner/text.h"

#include <math.h>
#include <string.h>

#define MAX_NOTES 4
#define KNOWN_HANG_SECONDS 2
#define KNOWN_HANG_BYTES_PER_SECOND (1 << 20)
#define HOLD_MICROSECONDS G_USEC_PER_SEC

static void notes_free(void *notes)
{
    g_ptr_array_unref(notes);
}

void launch_init(struct launch *launch, struct run *run, const struct job *job)
{
    *launch = (struct launch){
        .run = run,
        .job = job,
        .output = transcript_new(),
        .stacks = backtraces_new(),
        .lost = g_ptr_array_new(),
        .notes = g_hash_table_new_full(NULL, NULL, NULL, notes_free),
    };
}

void launch_clear(struct launch *launch)
{
    transcript_clear(&launch->output);
    g_ptr_array_unref(launch->stacks);
    g_ptr_array_unref(launch->lost);
    g_hash_table_unref(launch->notes);
    g_free(launch->held_message);
    g_free(launch->crash);
    g_free(launch->contradiction);
}

void launch_append_notes(const struct launch *launch, const struct cell *cell, GString *message)
{
    const GPtrArray *notes = g_hash_table_lookup(launch->notes, cell);

    /* Ranks and texts alternate. */
    for (guint i = 0; notes && i < notes->len; i += 2) {
        const char *rank = notes->pdata[i], *text = notes->pdata[i + 1];

        if (strstr(message->str, text))
            continue;
        if (message->len > 0)
            g_string_append_c(message, '\n');
        if (!g_str_has_prefix(text, "rank "))
            g_string_append_printf(message, "rank %s: ", rank);
        g_string_append(message, text);
    }
}

static bool is_held(const struct launch *launch, const struct cell *cell)
{
    return cell && cell == launch->last && cell->status == STATUS_PENDING;
}

void launch_release(struct launch *launch)
{
    if (!is_held(launch, launch->last))
        return;

    g_autoptr(GString) message = g_string_new(launch->held_message);
    struct verdict verdict = launch->held;
    if (verdict.status != STATUS_PASS) {
        launch_append_notes(launch, launch->last, message);
        verdict.message = message->len > 0 ? message->str : "the program gave no reason";
    }
    g_hash_table_remove(launch->notes, launch->last);
    run_record(launch->run, launch->last, verdict);
}

static void close_open_cell(struct launch *launch)
{
    if (launch->open)
        g_ptr_array_add(launch->lost, launch->open);
    launch->open = NULL;
}

/* Waiting out the whole limit for each hang that is known would take most of a run. */
static guint64 time_limit(const struct launch *launch, const struct cell *cell)
{
    const guint64 brief = KNOWN_HANG_SECONDS + cell->bytes / KNOWN_HANG_BYTES_PER_SECOND;

    if (known_reason(launch->run->known, cell->id, STATUS_TIMEOUT))
        return MIN(brief, launch->job->time_limit);
    return launch->job->time_limit;
}

static bool take_begin(struct launch *launch, struct cell *cell)
{
    if (!cell || cell->status != STATUS_PENDING || cell == launch->open || cell == launch->last)
        return false;
    close_open_cell(launch);
    launch->open = cell;
    launch->opened = g_get_monotonic_time();
    launch->ending->limit = time_limit(launch, cell);
    launch->started = true;
    return true;
}

static bool parse_verdict(const char *const *fields, struct verdict *verdict)
{
    static const char *const statuses[] = {
        [STATUS_PASS] = "pass", [STATUS_SKIP] = "skip", [STATUS_FAIL] = "fail", NULL
    };
    int status;
    char *rest;

    if (!choose_word("status", fields[1], statuses, &status, NULL))
        return false;
    *verdict = (struct verdict){ status, .seconds = g_ascii_strtod(fields[3], &rest) };
    return !*rest && isfinite(verdict->seconds) &&
           g_ascii_string_to_unsigned(fields[2], 10, 0, G_MAXINT64, &verdict->bytes, NULL);
}

static bool take_end(struct launch *launch, struct cell *cell, const char *const *fields)
{
    struct verdict verdict;

    if (!cell || !parse_verdict(fields, &verdict))
        return false;

    bool failed = verdict.status == STATUS_FAIL;
    if (cell->status != STATUS_PENDING) {
        if (failed && !status_is_failure(cell->status) && !launch->contradiction)
            launch->contradiction = g_strdup_printf("%s failed after all: %s", cell->id, fields[4]);
        return false;
    }
    /* Of two verdicts on one cell, the first failure stands. */
    if ((is_held(launch, cell) && (!failed || launch->held.status == STATUS_FAIL)) ||
        (cell == launch->crashed && !failed))
        return false;
    if (cell != launch->last)
        launch_release(launch);
    if (cell == launch->open) /* another rank's end may overtake rank 0's events */
        launch->open = NULL;
    if (!launch->open)
        launch->ending->limit = launch->job->time_limit;
    g_free(launch->held_message);
    launch->held_message = g_strdup(fields[4]);
    launch->held = verdict;
    launch->held_since = g_get_monotonic_time();
    launch->last = cell;
    launch->any_failed |= failed;
    launch->started = true;
    launch->ended++;
    backtraces_forget_stalls(launch->stacks, fields[0]);
    return true;
}

static void take_note(struct launch *launch, struct cell *cell, const char *const *fields)
{
    g_autofree char *line = g_strdup_printf("rank %s: %s (%s)", fields[1], fields[2], fields[0]);

    transcript_add(&launch->output, line);
    if (!cell || cell->status != STATUS_PENDING)
        return;

    GPtrArray *notes = g_hash_table_lookup(launch->notes, cell);
    if (!notes) {
        notes = words_new();
        g_hash_table_insert(launch->notes, cell, notes);
    }
    if (notes->len < 2 * MAX_NOTES) {
        words_add(notes, "%s", fields[1]);
        words_add(notes, "%s", fields[2]);
    }
}

static void take_crash(struct launch *launch, struct cell *cell, const char *const *fields)
{
    if (launch->crash)
        return;
    launch->crash = g_strdup_printf("rank %s: %s", fields[1], fields[2]);
    launch->crashed = cell;
    if (is_held(launch, cell) && launch->held.status != STATUS_FAIL) {
        launch->last = NULL;
        launch->ended--;
    }
}

/* Where a crash is known, the heap may be damaged: the program's own complaint is that crash. */
static void take_fatal(struct launch *launch, const char *message)
{
    struct run *run = launch->run;
    const struct cell *latest = launch->open ? launch->open : launch->last;

    if (latest && known_reason(run->known, latest->id, STATUS_CRASH)) {
        if (!launch->crash) {
            launch->crash = g_strdup(message);
            launch->crashed = launch->open;
        }
    } else if (!run->error) {
        set_error(&run->error, "%s: %s: %s", launch->job->line->place, launch->job->line->name,
                  message);
    }
}

static bool read_line(const char *line, void *data)
{
    struct launch *launch = data;
    struct run *run = launch->run;
    struct event event;

    if (!transcript_sift(&launch->output, line, &event))
        return false;

    /* What ranks report while the runner ends their peers says nothing about the cell. */
    if (launch->ending->how != ENDING_EXITED && event.kind != EVENT_STALL &&
        event.kind != EVENT_FRAME)
        return false;

    const char *const *fields = event.fields;
    switch (event.kind) {
    case EVENT_BEGIN:
        return take_begin(launch, plan_find(&run->plan, launch->job, fields[0]));
    case EVENT_END:
        return take_end(launch, plan_find(&run->plan, launch->job, fields[0]), fields);
    case EVENT_NOTE:
        take_note(launch, plan_find(&run->plan, launch->job, fields[0]), fields);
        break;
    case EVENT_CRASH:
        take_crash(launch, plan_find(&run->plan, launch->job, fields[0]), fields);
        backtraces_take(launch->stacks, &event);
        break;
    case EVENT_STALL:
    case EVENT_FRAME:
        backtraces_take(launch->stacks, &event);
        break;
    case EVENT_RANK:
        platform_add_rank(&run->platform, launch->job->line->ranks, fields);
        launch->started = true;
        break;
    case EVENT_FATAL:
        take_fatal(launch, fields[0]);
        break;
    case EVENT_DONE:
        close_open_cell(launch);
        launch->done = true;
        break;
    case EVENT_SHAPE:
        if (run->shapes)
            json_object_set_new(run->shapes, fields[1], json_true());
        break;
    case EVENT_CELL:
    case EVENT_VALUE:
    case EVENT_INFO:
        break;
    }
    return false;
}

static bool tick(void *data)
{
    struct launch *launch = data;

    /* Until the next cell begins, the job may be going down because of the last one. */
    if (launch->open && g_get_monotonic_time() - launch->held_since > HOLD_MICROSECONDS)
        launch_release(launch);
    progress_tick(&launch->run->progress);
    return run_may_start(launch->run);
}

bool launch_follow(struct launch *launch, const struct command *command, struct ending *ending)
{
    g_autoptr(GError) error = NULL;

    launch->ending = ending;
    if (process_run(command, launch->job->time_limit, &(struct observer){ read_line, tick, launch },
                    ending, &error))
        return true;
    if (!launch->run->error)
        launch->run->error = g_steal_pointer(&error);
    return false;
}
