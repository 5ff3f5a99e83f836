#include "runner/supervise/follower.h"

#include "mtest/placement.h"
#include "runner/base/text.h"
#include "runner/cell/first_release.h"
#include "runner/supervise/backtrace.h"

#include <string.h>

#define MAX_NOTES 4
#define HOLD_MICROSECONDS G_USEC_PER_SEC

static void touch_free(void *data)
{
    struct touch *touch = data;

    g_free(touch->cause);
    g_ptr_array_unref(touch->stacks);
    array_free(touch->frames);
    g_free(touch);
}

void launch_init(struct launch *launch, struct ledger *ledger, const struct job *job,
                 GPtrArray *retrials)
{
    *launch = (struct launch){
        .ledger = ledger,
        .job = job,
        .crash_symptom.kind = MTEST_OTHER_CRASH,
        .output = transcript_new(),
        .stacks = backtraces_new(),
        .lost = g_ptr_array_new(),
        .notes = g_hash_table_new_full(NULL, NULL, NULL, array_free),
        .traits = g_hash_table_new_full(NULL, NULL, NULL, g_free),
        .touches = g_hash_table_new_full(NULL, NULL, NULL, touch_free),
        .docket = docket_new(ledger, job, retrials),
    };
}

void launch_clear(struct launch *launch)
{
    transcript_clear(&launch->output);
    g_ptr_array_unref(launch->stacks);
    g_ptr_array_unref(launch->lost);
    g_hash_table_unref(launch->notes);
    g_hash_table_unref(launch->traits);
    g_free(launch->held_message);
    g_free(launch->crash);
    g_hash_table_unref(launch->touches);
    docket_clear(&launch->docket);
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

struct traits launch_traits(const struct launch *launch, const struct cell *cell)
{
    const struct traits *traits = g_hash_table_lookup(launch->traits, cell);

    return traits ? *traits : (struct traits){ 0 };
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
    verdict.message = NULL;
    verdict.traits = launch_traits(launch, launch->last);
    if (verdict.status != STATUS_PASS) {
        launch_append_notes(launch, launch->last, message);
        verdict.message = message->len > 0 ? message->str : "the program gave no reason";
    }
    g_hash_table_remove(launch->notes, launch->last);
    launch->is_holding = false;
    docket_add(&launch->docket, launch->last, verdict);
}

void launch_settle(struct launch *launch, const char *folder, const char *log)
{
    GHashTableIter each;
    void *cell, *value;

    launch_release(launch);
    g_hash_table_iter_init(&each, launch->touches);
    while (g_hash_table_iter_next(&each, &cell, &value)) {
        struct verdict *verdict = docket_find(&launch->docket, cell);
        struct touch *touch = value;

        if (!touch->frames) {
            backtraces_resolve(touch->stacks, folder);
            touch->frames = backtraces_top(touch->stacks);
        }
        if (verdict && verdict->status == STATUS_CRASH) {
            verdict->symptom = touch->symptom;
            verdict->frames = touch->frames;
        }
    }
    docket_settle(&launch->docket, log);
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
    const struct ledger *ledger = launch->ledger;
    struct experience *experience = &ledger->work.site->experience;
    enum stakes stakes = ledger->has_new_hang ? HANG_IS_ONE_MORE : HANG_IS_THE_FIRST;

    if (launch->job->limit_is_given)
        return;
    if (cell &&
        (cell == launch->erring || known_foresees(ledger->work.known, cell->id, STATUS_TIMEOUT) ||
         recognition_foresees_hang(ledger->work.recognition, cell)))
        stakes = HANG_IS_KNOWN;
    launch->ending->patience = cell ? patience_for_cell(experience, cell, stakes)
                                    : patience_for_finish(experience, stakes);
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

/* The journal takes no verdict back, so the failure stands beside the cell. */
static void record_late_failure(struct launch *launch, struct cell *cell,
                                const struct verdict *late)
{
    g_autofree char *message = g_strdup_printf("%s failed after all: %s", cell->id, late->message);

    docket_add_late(&launch->docket, cell,
                    (struct verdict){ STATUS_FAIL, .symptom = late->symptom,
                                      .traits = launch_traits(launch, cell), .message = message });
    launch->any_failed = true;
}

static void weigh_placement(const struct launch *launch, const struct cell *cell,
                            struct verdict *verdict)
{
    struct platform *platform = &launch->ledger->work.site->platform;

    if (verdict->status == STATUS_PASS && launch->job->profile->placement & ~launch->placements)
        *verdict =
            (struct verdict){ STATUS_SKIP, .message = "the ranks did not get this placement" };
    if (verdict->status == STATUS_SKIP || !(launch->placements & ~platform->placements))
        return;

    g_autofree struct cell_id *id = id_parse(cell->id);
    if (!id_is(id, "even", "host") || !id_is(id, "odd", "host"))
        platform->placements |= launch->placements;
}

static bool take_end(struct launch *launch, struct cell *cell, const struct event *event)
{
    struct verdict verdict;

    if (!cell || !event_verdict(event, &verdict))
        return false;
    weigh_placement(launch, cell, &verdict);

    const bool failed = status_is_failure(verdict.status);
    const struct touch *touch = g_hash_table_lookup(launch->touches, cell);
    if (cell->status != STATUS_PENDING) {
        if (failed && !status_is_failure(cell->status))
            record_late_failure(launch, cell, &verdict);
        return false;
    }
    if (docket_find(&launch->docket, cell))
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
        patience_learn(&launch->ledger->work.site->experience, cell, verdict.seconds);
    g_free(launch->held_message);
    /* Another rank may have given up before it heard of the touch. */
    const bool is_overruled = touch && verdict.status != STATUS_CRASH;
    launch->held_message = g_strdup(is_overruled ? touch->cause : verdict.message);
    launch->held = verdict;
    launch->held.status = is_overruled ? STATUS_CRASH : verdict.status;
    launch->is_holding = true;
    launch->held_since = g_get_monotonic_time();
    launch->last = cell;
    launch->any_failed |= failed;
    launch->started = true;
    launch->ended++;
    backtraces_forget_stalls(launch->stacks, event->fields[0]);
    return true;
}

static void take_traits(struct launch *launch, struct cell *cell, struct traits traits)
{
    struct traits *copy = g_new(struct traits, 1);

    *copy = traits;
    g_hash_table_insert(launch->traits, cell, copy);
}

static void take_note(struct launch *launch, struct cell *cell, const struct event *event)
{
    const char *const *fields = event->fields;
    g_autofree char *line = g_strdup_printf("rank %s: %s (%s)", fields[1], fields[2], fields[0]);

    transcript_add(&launch->output, line);
    if (!cell || cell->status != STATUS_PENDING)
        return;
    if (launch->erring != cell)
        launch->error = event_error(event);
    launch->erring = cell;
    if (cell == launch->open)
        set_patience(launch, cell);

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

static void take_crash(struct launch *launch, struct cell *cell, const struct event *event)
{
    if (launch->crash)
        return;
    launch->crash = g_strdup_printf("rank %s: %s", event->fields[1], event->fields[2]);
    launch->crash_symptom = event_symptom(event);
    launch->crashed = cell;
    if (is_held(launch, cell) && !status_is_failure(launch->held.status)) {
        launch->last = NULL;
        launch->ended--;
    }
}

static void take_touch(struct launch *launch, struct cell *cell, const struct event *event)
{
    if (!cell || cell->status != STATUS_PENDING || g_hash_table_contains(launch->touches, cell))
        return;

    struct touch *touch = g_new(struct touch, 1);
    *touch = (struct touch){ g_strdup_printf("rank %s: %s", event->fields[1], event->fields[2]),
                             event_symptom(event), backtraces_new(), NULL };
    g_hash_table_insert(launch->touches, cell, touch);
    backtraces_take(touch->stacks, event);
}

static void take_frame(struct launch *launch, const struct cell *cell, const struct event *event)
{
    const struct touch *touch = g_hash_table_lookup(launch->touches, cell);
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
    if (launch->job->program == FIRST_RELEASE_PROGRAM && first_release_gave_up(message))
        return false;
    /* Where a crash is known, the heap may be damaged: the program's complaint is that crash. */
    return !latest || !latest->runs_last;
}

static void take_fatal(struct launch *launch, const char *message, const char *cause)
{
    struct ledger *ledger = launch->ledger;

    if (!is_users_fault(launch, message, cause)) {
        if (!launch->crash) {
            launch->crash = g_strdup(message);
            launch->crashed = launch->open;
        }
    } else if (!ledger->error) {
        set_error(&ledger->error, "%s: %s: %s", launch->job->line->place, launch->job->line->name,
                  message);
    }
}

static enum news read_line(const char *line, void *data)
{
    struct launch *launch = data;
    struct ledger *ledger = launch->ledger;
    struct event event;

    if (!event_sift(&launch->output, line, &event))
        return NO_NEWS;

    /* What ranks report while the runner ends their peers says nothing about the cell. */
    if (launch->ending->how != ENDING_EXITED && event.kind != EVENT_STALL &&
        event.kind != EVENT_FRAME)
        return NO_NEWS;

    const char *const *fields = event.fields;
    struct cell *cell = plan_find(ledger->work.plan, launch->job, fields[0]);
    switch (event.kind) {
    case EVENT_BEGIN:
        return take_begin(launch, cell) ? PROGRESS : NO_NEWS;
    case EVENT_TRAITS:
        take_traits(launch, cell, event_traits(&event));
        break;
    case EVENT_ALIVE:
        return SIGN_OF_LIFE;
    case EVENT_AGAIN:
        return PROGRESS;
    case EVENT_END:
        return take_end(launch, cell, &event) ? PROGRESS : NO_NEWS;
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
        take_note(launch, cell, &event);
        break;
    case EVENT_CRASH:
        take_crash(launch, cell, &event);
        backtraces_take(launch->stacks, &event);
        break;
    case EVENT_STALL:
        backtraces_take(launch->stacks, &event);
        break;
    case EVENT_FRAME:
        take_frame(launch, cell, &event);
        break;
    case EVENT_RANK:
        site_note_rank(ledger->work.site, launch->job, &event);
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
        if (ledger->work.sink.shape)
            ledger->work.sink.shape(fields[0], fields[1], g_ascii_strtoull(fields[2], NULL, 10),
                                    ledger->work.sink.data);
        break;
    case EVENT_INFO:
        if (strcmp(fields[0], "kernels") == 0)
            platform_note_kernels(&ledger->work.site->platform, fields[1]);
        else if (strcmp(fields[0], MTEST_PLACEMENT_AXIS) == 0)
            launch->placements |= placement_named(fields[1]);
        break;
    case EVENT_CELL:
    case EVENT_VALUE:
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
    progress_tick(launch->ledger->work.progress);
    if (ledger_may_start(launch->ledger))
        return true;
    if (!launch->is_closing)
        launch->in_flight = launch->open;
    launch->is_closing = true;
    /* A cell that is cut off could be one that hangs. */
    return !launch->ledger->error && (launch->crash || launch->finished ||
                                      (launch->open && launch->open == launch->in_flight));
}

bool launch_follow(struct launch *launch, const struct command *command, struct ending *ending)
{
    GError *error = NULL;

    launch->ending = ending;
    process_run(command, launch->job->time_limit, &(struct observer){ read_line, tick, launch },
                ending, &error);
    ledger_take_error(launch->ledger, error);
    return !launch->ledger->error;
}
