#include "runner/store/traces.h"

#include "runner/base/text.h"
#include "runner/base/values.h"

#include <stdio.h>
#include <string.h>

static const char *const outcome_names[] = { "fails", "passes", "fails_otherwise", "cannot_run",
                                             NULL };

bool traces_append(const char *folder, const struct trace_result *result, GError **error)
{
    g_autofree char *path = g_build_filename(folder, TRACES_FILE, NULL);
    g_autoptr(json_t) value = json_object();

    set_text(value, "bug", result->bug.name);
    set_text(value, "trace", outcome_names[result->outcome]);
    set_text(value, "title", result->bug.title);
    set_text(value, "class", bug_class_names[result->bug.class]);
    set_text(value, "upstream", result->bug.upstream);
    set_text(value, "settings", result->settings);
    set_text(value, "message", result->message);
    set_text(value, "command", result->command);

    g_autofree char *line = json_dumps(value, JSON_COMPACT);
    FILE *file = line ? fopen(path, "ae") : NULL;
    if (!file)
        return cannot_write(path, error);

    const bool is_written = fprintf(file, "%s\n", line) >= 0;
    return (fclose(file) == 0 && is_written) || cannot_write(path, error);
}

static void result_free(void *data)
{
    struct trace_result *result = data;

    bug_label_clear(&result->bug);
    g_free(result->settings);
    g_free(result->message);
    g_free(result->command);
    g_free(result);
}

static struct trace_result *read_result(const json_t *value)
{
    struct trace_result *result = g_new(struct trace_result, 1);

    *result = (struct trace_result){
        .bug = { g_strdup(text_of(value, "bug")), g_strdup(text_of(value, "title")),
                 place_among(bug_class_names, text_of(value, "class")) % (BUG_DISPUTED + 1),
                 copy_of(value, "upstream") },
        .settings = copy_of(value, "settings"),
        .outcome = MIN(place_among(outcome_names, text_of(value, "trace")), TRACE_CANNOT_RUN),
        .message = copy_of(value, "message"),
        .command = copy_of(value, "command"),
    };
    return result;
}

GPtrArray *traces_load(const char *folder, GError **error)
{
    g_autofree char *path = g_build_filename(folder, TRACES_FILE, NULL), *text = NULL;
    GPtrArray *traces = g_ptr_array_new_with_free_func(result_free);

    if (!g_file_test(path, G_FILE_TEST_EXISTS) || !g_file_get_contents(path, &text, NULL, error))
        return traces;

    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++) {
        g_autoptr(json_t) value = json_loads(*line, 0, NULL);

        /* A line that a kill has torn costs only a title. */
        if (value)
            g_ptr_array_add(traces, read_result(value));
    }
    return traces;
}

const struct trace_result *traces_find(const GPtrArray *traces, const char *bug)
{
    for (guint i = 0; bug && i < traces->len; i++) {
        const struct trace_result *result = traces->pdata[i];

        if (strcmp(result->bug.name, bug) == 0)
            return result;
    }
    return NULL;
}

char *traces_describe(const GPtrArray *traces, const char *bug)
{
    const struct trace_result *result = traces_find(traces, bug);

    return result ? bug_label_describe(&result->bug) : g_strdup(bug);
}
