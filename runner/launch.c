#include "runner/launch.h"

#include "runner/backtrace.h"
#include "runner/known.h"
#include "runner/patience.h"
#include "runner/text.h"

#include <math.h>
#include <string.h>

#define MAX_NOTES 4
#define HOLD_MICROSECONDS G_USEC_PER_SEC

static void notes_free(void *notes)
{
    g_ptr_array_unref(notes);
}

static void touch_free(void *data)
{
    struct touch *touch = data;

    g_free(touch->cause);
    g_free(touch->message);
    g_ptr_array_unref(touch->stacks);
    g_free(touch);
}

static struct touch *touch_of(struct launch *launch, struct cell *cell)
{
    struct touch *touch = g_hash_table_lookup(launch->touches_by_cell, cell);

    if (!touch) {
        touch = g_new(struct touch, 1);
        *touch =
            (struct touch){ cell, .stacks = backtraces_new(), .verdict.status = STATUS_PENDING };
        g_ptr_array_add(launch->touches, touch);
        g_hash_table_insert(launch->touches_by_cell, cell, touch);
    }
    return touch;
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
        .touches = g_ptr_array_new_with_free_func(touch_free),
        .touches_by_cell = g_hash_table_new(NULL, NULL),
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
    g_ptr_array_unref(launch->touches);
    g_hash_table_unref(launch->touches_by_cell);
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
    return cell && cell == launch->last && launch->is_holding;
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
    launch->is_holding = false;
    if (verdict.status != STATUS_CRASH) {
        run_record(launch->run, launch->last, verdict);
        return;
    }

    struct touch *touch = touch_of(launch, launch->last);
    touch->verdict = verdict;
    touch->verdict.message = touch->message = g_strdup(verdict.message);
}

void launch_record_touches(struct launch *launch, const char *folder, const char *log)
{
    for (guint i = 0; i < launch->touches->len; i++) {
        struct touch *touch = launch->touches->pdata[i];

        backtraces_resolve(touch->stacks, folder);
        if (touch->verdict.status == STATUS_PENDING || touch->cell->status != STATUS_PENDING)
            continue;

        g_autoptr(GPtrArray) frames = backtraces_top(touch->stacks);
        struct verdict verdict = touch->verdict;
        verdict.frames = frames;
        verdict.log = log;
        run_record(launch->run, touch->cell, verdict);
    }
}

static void close_open_cell(struct launch *launch)
{
    if (launch->open)
        g_ptr_array_add(launch->lost, launch->open);
    launch->open = NULL;
}

/* The cell is null once the last has ended. */
static void set_patience(const struct launch *launch, const struct cell *cell)
{
    const struct run *run = launch->run;
    enum stakes stakes = run->has_new_hang ? HANG_IS_ONE_MORE : HANG_IS_THE_FIRST;

    if (launch->job->limit_is_given)
        return;
    if (cell && known_reason(run->known, cell->id, STATUS_TIMEOUT))
        stakes = HANG_IS_KNOWN;
    launch->ending->patience = cell ? patience_for_cell(cell, &run->platform, stakes)
                                    : patience_for_finish(&run->platform, stakes);
}

static bool take_begin(struct launch *launch, struct cell *cell)
{
    if (!cell || cell->status != STATUS_PENDING || cell == launch->open || cell == launch->last)
        return false;
    close_open_cell(launch);
    launch->open = cell;
    launch->opened = g_get_monotonic_time();
    set_patience(launch, cell);
    launch->started = true;
    return true;
}

static bool parse_verdict(const char *const *fields, struct verdict *verdict)
{
    char *rest;

    *verdict =
        (struct verdict){ status_named(fields[1]), .seconds = g_ascii_strtod(fields[3], &rest),
                          .counts_device_bytes = *fields[5] };
    return verdict->status <= STATUS_CRASH && !*rest && isfinite(verdict->seconds) &&
           g_ascii_string_to_unsigned(fields[2], 10, 0, G_MAXINT64, &verdict->bytes, NULL) &&
           (!*fields[5] ||
            g_ascii_string_to_unsigned(fields[5], 10, 0, G_MAXINT64, &verdict->device_bytes, NULL));
}

/* The journal takes no verdict back, so the failure stands beside the cell. */
static void record_late_failure(struct launch *launch, const struct cell *cell, const char *reason)
{
    struct run *run = launch->run;
    g_autofree char *message = g_strdup_printf("%s failed after all: %s", cell->id, reason);

    run_record(run, plan_add_outside(&run->plan, launch->job, "between"),
               (struct verdict){ STATUS_FAIL, .message = message, .near = cell,
                                 .known_reason = known_reason(run->known, cell->id, STATUS_FAIL) });
    launch->any_failed = true;
}

static bool take_end(struct launch *launch, struct cell *cell, const char *const *fields)
{
    struct verdict verdict;

    if (!cell || !parse_verdict(fields, &verdict))
        return false;

    const bool failed = status_is_failure(verdict.status);
    const struct touch *touch = g_hash_table_lookup(launch->touches_by_cell, cell);
    if (cell->status != STATUS_PENDING) {
        if (failed && !status_is_failure(cell->status))
            record_late_failure(launch, cell, fields[4]);
        return false;
    }
    if (touch && touch->verdict.status != STATUS_PENDING)
        return false;
    /* Of two verdicts on one cell, the first failure stands. */
    if ((is_held(launch, cell) && (!failed || status_is_failure(launch->held.status))) ||
        (cell == launch->crashed && !failed))
        return false;
    if (cell != launch->last)
        launch_release(launch);
    if (cell == launch->open) /* another rank's end may overtake rank 0's events */
        launch->open = NULL;
    if (!launch->open && !launch->finished)
        launch->ending->patience = (struct patience){ 0 };
    if (verdict.status == STATUS_PASS)
        patience_learn(cell, verdict.seconds);
    g_free(launch->held_message);
    /* Another rank may have given up before it heard of the touch. */
    const bool is_overruled = touch && verdict.status != STATUS_CRASH;
    launch->held_message = g_strdup(is_overruled ? touch->cause : fields[4]);
    launch->held = verdict;
    launch->held.status = is_overruled ? STATUS_CRASH : verdict.status;
    launch->is_holding = true;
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
    if (is_held(launch, cell) && !status_is_failure(launch->held.status)) {
        launch->last = NULL;
        launch->ended--;
    }
}

static void take_touch(struct launch *launch, struct cell *cell, const struct event *event)
{
    struct touch *touch = cell && cell->status == STATUS_PENDING ? touch_of(launch, cell) : NULL;

    if (!touch || touch->cause)
        return;
    touch->cause = g_strdup_printf("rank %s: %s", event->fields[1], event->fields[2]);
    backtraces_take(touch->stacks, event);
}

static void take_frame(struct launch *launch, const struct cell *cell, const struct event *event)
{
    const struct touch *touch = g_hash_table_lookup(launch->touches_by_cell, cell);
    const bool is_of_touch =
        touch && !backtraces_have(launch->stacks, event->fields[0], event->fields[1]);

    backtraces_take(is_of_touch ? touch->stacks : launch->stacks, event);
}

static bool is_users_fault(const struct launch *launch, const char *message, const char *cause)
{
    const struct list_line *line = launch->job->line;
    const struct cell *latest = launch->open ? launch->open : launch->last;

    /* The probe has opened the GPU with the same settings. */
    if (strcmp(cause, "gpu") == 0 && line->environment->len == 0 &&
        line->launcher_arguments->len == 0)
        return false;
    /* Programs of the first release give up in these words. */
    if (strstr(message, "Memtrix's own bookkeeping") || strstr(message, "memory cannot be freed") ||
        strstr(message, "no verdict can be trusted"))
        return false;
    /* Where a crash is known, the heap may be damaged: the program's complaint is that crash. */
    return !latest || !known_reason(launch->run->known, latest->id, STATUS_CRASH);
}

static void take_fatal(struct launch *launch, const char *message, const char *cause)
{
    struct run *run = launch->run;

    if (!is_users_fault(launch, message, cause)) {
        if (!launch->crash) {
            launch->crash = g_strdup(message);
            launch->crashed = launch->open;
        }
    } else if (!run->error) {
        set_error(&run->error, "%s: %s: %s", launch->job->line->place, launch->job->line->name,
                  message);
    }
}

static enum news read_line(const char *line, void *data)
{
    struct launch *launch = data;
    struct run *run = launch->run;
    struct event event;

    if (!transcript_sift(&launch->output, line, &event))
        return NO_NEWS;

    /* What ranks report while the runner ends their peers says nothing about the cell. */
    if (launch->ending->how != ENDING_EXITED && event.kind != EVENT_STALL &&
        event.kind != EVENT_FRAME)
        return NO_NEWS;

    const char *const *fields = event.fields;
    struct cell *cell = plan_find(&run->plan, launch->job, fields[0]);
    switch (event.kind) {
    case EVENT_BEGIN:
        return take_begin(launch, cell) ? PROGRESS : NO_NEWS;
    case EVENT_ALIVE:
        return SIGN_OF_LIFE;
    case EVENT_AGAIN:
        return PROGRESS;
    case EVENT_END:
        return take_end(launch, cell, fields) ? PROGRESS : NO_NEWS;
    case EVENT_TOUCH:
        take_touch(launch, cell, &event);
        break;
    case EVENT_RESTART:
        launch->open = NULL;
        launch->restarts = true;
        set_patience(launch, NULL);
        return PROGRESS;
    case EVENT_FINISH:
        close_open_cell(launch);
        launch->finished = true;
        set_patience(launch, NULL);
        return PROGRESS;
    case EVENT_NOTE:
        take_note(launch, cell, fields);
        break;
    case EVENT_CRASH:
        take_crash(launch, cell, fields);
        backtraces_take(launch->stacks, &event);
        break;
    case EVENT_STALL:
        backtraces_take(launch->stacks, &event);
        break;
    case EVENT_FRAME:
        take_frame(launch, cell, &event);
        break;
    case EVENT_RANK:
        platform_add_rank(&run->platform, launch->job->line->ranks, fields);
        launch->started = true;
        break;
    case EVENT_FATAL:
        take_fatal(launch, fields[0], fields[1]);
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
    return NO_NEWS;
}

static bool tick(void *data)
{
    struct launch *launch = data;

    /* Until the next cell begins, the job may be going down because of the last one. */
    if (launch->open && g_get_monotonic_time() - launch->held_since > HOLD_MICROSECONDS)
        launch_release(launch);
    progress_tick(&launch->run->progress);
    if (run_may_start(launch->run))
        return true;
    if (!launch->is_closing)
        launch->in_flight = launch->open;
    launch->is_closing = true;
    /* A cell that is cut off could be one that hangs. */
    return !launch->run->error && (launch->crash || launch->finished ||
                                   (launch->open && launch->open == launch->in_flight));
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
