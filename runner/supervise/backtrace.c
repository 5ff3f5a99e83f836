#include "runner/supervise/backtrace.h"

#include "runner/base/process.h"
#include "runner/base/text.h"

#include <string.h>

#define MAX_STACKS 16
#define MAX_FRAMES 64
#define TOP_FRAMES 8
#define RESOLVE_SECONDS 20

struct frame {
    char *module, *offset, *function, *source;
    bool asked;
};

struct stack {
    char *id, *rank;
    char *crash; /* null for a stall */
    GPtrArray *frames;
};

static void frame_free(void *data)
{
    struct frame *frame = data;

    g_free(frame->module);
    g_free(frame->offset);
    g_free(frame->function);
    g_free(frame->source);
    g_free(frame);
}

static void stack_free(void *data)
{
    struct stack *stack = data;

    g_free(stack->id);
    g_free(stack->rank);
    g_free(stack->crash);
    g_ptr_array_unref(stack->frames);
    g_free(stack);
}

GPtrArray *backtraces_new(void)
{
    return g_ptr_array_new_with_free_func(stack_free);
}

static void add_frame(GPtrArray *stacks, const char *const *fields)
{
    for (guint i = stacks->len; i-- > 0;) {
        struct stack *stack = stacks->pdata[i];

        if (strcmp(stack->rank, fields[1]) != 0)
            continue;
        if (strcmp(stack->id, fields[0]) == 0 && stack->frames->len < MAX_FRAMES) {
            struct frame *frame = g_new0(struct frame, 1);

            frame->module = g_strdup(fields[2]);
            frame->offset = g_strdup(fields[3]);
            frame->function = g_strdup(fields[4]);
            g_ptr_array_add(stack->frames, frame);
        }
        return;
    }
}

void backtraces_take(GPtrArray *stacks, const struct event *event)
{
    if (event->kind == EVENT_FRAME) {
        add_frame(stacks, event->fields);
        return;
    }
    /* A rank's later stall says more. */
    for (guint i = stacks->len; i-- > 0;) {
        const struct stack *stack = stacks->pdata[i];

        if (!stack->crash && event->kind == EVENT_STALL &&
            strcmp(stack->rank, event->fields[1]) == 0)
            g_ptr_array_remove_index(stacks, i);
    }
    if (stacks->len < MAX_STACKS) {
        struct stack *stack = g_new0(struct stack, 1);

        stack->id = g_strdup(event->fields[0]);
        stack->rank = g_strdup(event->fields[1]);
        stack->crash = event->kind != EVENT_STALL ? g_strdup(event->fields[2]) : NULL;
        stack->frames = g_ptr_array_new_with_free_func(frame_free);
        g_ptr_array_add(stacks, stack);
    }
}

bool backtraces_have(const GPtrArray *stacks, const char *id, const char *rank)
{
    for (guint i = 0; i < stacks->len; i++) {
        const struct stack *stack = stacks->pdata[i];

        if (strcmp(stack->id, id) == 0 && strcmp(stack->rank, rank) == 0)
            return true;
    }
    return false;
}

void backtraces_forget_stalls(GPtrArray *stacks, const char *id)
{
    for (guint i = stacks->len; i-- > 0;) {
        const struct stack *stack = stacks->pdata[i];

        if (!stack->crash && strcmp(stack->id, id) == 0)
            g_ptr_array_remove_index(stacks, i);
    }
}

static enum news collect_line(const char *line, void *lines)
{
    if (!g_str_has_prefix(line, "addr2line: "))
        words_add(lines, "%s", line);
    return NO_NEWS;
}

/* What addr2line has said, by module and offset: a thousand cells may crash in one place. */
static GHashTable *answers;

static char *key_of(const struct frame *frame)
{
    return g_strconcat(frame->module, "\n", frame->offset, NULL);
}

static void remember(const struct frame *frame)
{
    struct frame *answer = g_new0(struct frame, 1);

    answer->function = g_strdup(frame->function);
    answer->source = g_strdup(frame->source);
    g_hash_table_insert(answers, key_of(frame), answer);
}

static bool recall(struct frame *frame)
{
    g_autofree char *key = key_of(frame);
    const struct frame *answer = g_hash_table_lookup(answers, key);

    if (answer && answer->source && !frame->source) {
        g_free(frame->function);
        frame->function = g_strdup(answer->function);
        frame->source = g_strdup(answer->source);
    }
    return answer != NULL;
}

/* Asks about all of `frames` that lie in one module. addr2line answers two lines for each. */
static void resolve_module(const GPtrArray *frames, const char *module, const char *folder)
{
    g_auto(Command) command = command_new(folder, NULL);
    g_autoptr(GPtrArray) asked = g_ptr_array_new();
    g_autoptr(GPtrArray) lines = words_new();
    struct ending ending;

    words_add_all(command.words, (char *[]){ "addr2line", "-f", "-s", "-e", NULL });
    words_add(command.words, "%s", module);
    for (guint i = 0; i < frames->len; i++) {
        struct frame *frame = frames->pdata[i];

        if (strcmp(frame->module, module) == 0) {
            frame->asked = true;
            words_add(command.words, "%" G_GINT64_MODIFIER "x",
                      g_ascii_strtoull(frame->offset, NULL, 16));
            g_ptr_array_add(asked, frame);
        }
    }
    bool answered = process_run(&command, RESOLVE_SECONDS,
                                &(struct observer){ collect_line, NULL, lines }, &ending, NULL) &&
                    ending.status == 0 && lines->len == 2 * asked->len;
    for (guint i = 0; answered && i < asked->len; i++) {
        struct frame *frame = asked->pdata[i];
        const char *function = lines->pdata[2 * i], *source = lines->pdata[2 * i + 1];

        /* With no line table, addr2line names the nearest exported function, often wrongly. */
        if (source[0] != '?' && !strstr(source, ":?")) {
            g_free(frame->function);
            frame->function = g_strdup(function);
            frame->source = g_strndup(source, strcspn(source, " "));
        }
    }
    for (guint i = 0; i < asked->len; i++)
        remember(asked->pdata[i]);
}

void backtraces_resolve(GPtrArray *stacks, const char *folder)
{
    g_autoptr(GPtrArray) frames = g_ptr_array_new();

    if (!answers)
        answers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, frame_free);
    for (guint s = 0; s < stacks->len; s++) {
        const struct stack *stack = stacks->pdata[s];

        for (guint f = 0; f < stack->frames->len; f++) {
            if (!recall(stack->frames->pdata[f]))
                g_ptr_array_add(frames, stack->frames->pdata[f]);
        }
    }
    for (guint i = 0; i < frames->len; i++) {
        const struct frame *frame = frames->pdata[i];

        if (!frame->asked)
            resolve_module(frames, frame->module, folder);
    }
}

static char *frame_text(const struct frame *frame)
{
    const char *function = *frame->function ? frame->function : "?";
    g_autofree char *module = g_path_get_basename(frame->module);

    if (frame->source)
        return g_strdup_printf("%s (%s)", function, frame->source);
    return g_strdup_printf("%s (%s+%s)", function, module, frame->offset);
}

char *backtraces_text(const GPtrArray *stacks)
{
    GString *text = g_string_new(NULL);

    for (guint s = 0; s < stacks->len; s++) {
        const struct stack *stack = stacks->pdata[s];

        g_string_append_printf(text, "Rank %s in %s: %s\n", stack->rank,
                               *stack->id ? stack->id : "no cell",
                               stack->crash ? stack->crash : "stalled");
        for (guint f = 0; f < stack->frames->len; f++) {
            g_autofree char *frame = frame_text(stack->frames->pdata[f]);
            g_string_append_printf(text, "  #%u %s\n", f, frame);
        }
    }
    return g_string_free(text, FALSE);
}

/* A rank that waits for the verdict has left the call, so its stack tells least. */
static int interest(const struct stack *stack)
{
    if (stack->crash)
        return 2;
    for (guint f = 0; f < stack->frames->len; f++) {
        if (strcmp(((struct frame *)stack->frames->pdata[f])->function, "mtest_verdict_end") == 0 ||
            strcmp(((struct frame *)stack->frames->pdata[f])->function, "mtest_await_peers") == 0)
            return 0;
    }
    return 1;
}

GPtrArray *backtraces_top(const GPtrArray *stacks)
{
    const struct stack *chosen = NULL;
    GPtrArray *top = words_new();

    for (guint s = 0; s < stacks->len; s++) {
        const struct stack *stack = stacks->pdata[s];

        if (!chosen || interest(stack) > interest(chosen))
            chosen = stack;
    }
    for (guint f = 0; chosen && f < MIN(chosen->frames->len, TOP_FRAMES); f++)
        g_ptr_array_add(top, frame_text(chosen->frames->pdata[f]));
    return top;
}
