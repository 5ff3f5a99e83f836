#include "runner/explain/bug_report.h"

#include "runner/secrets.h"
#include "runner/text.h"

#include <string.h>

static void add_prose(GString *report, const char *before, const char *text, const char *after)
{
    g_autofree char *plain = g_strdelimit(printable(text), "\n", ' ');

    g_string_append(report, before);
    for (const char *c = plain; *c; c++)
        g_string_append_c(strchr("\\`*_[]<>&#|@~", *c) ? g_string_append_c(report, '\\') : report,
                          *c);
    g_string_append(report, after);
}

/* Indented, which no text can break out of. */
static void add_block(GString *report, const char *lead, const char *text)
{
    g_autofree char *plain = printable(text);
    g_auto(GStrv) lines = g_strsplit(g_strchomp(plain), "\n", -1);

    if (!*plain)
        return;
    g_string_append_printf(report, "\n%s\n\n", lead);
    for (char **line = lines; *line; line++)
        g_string_append_printf(report, "    %s\n", *line);
}

static void add_lines(GString *report, const char *lead, const json_t *lines)
{
    g_autoptr(GString) text = g_string_new(NULL);

    for (size_t i = 0; i < json_array_size(lines); i++)
        g_string_append_printf(text, "%s\n", text_at(lines, i));
    add_block(report, lead, text->str);
}

/* Runs of the first release have stored them unmasked. */
static void add_settings(GString *report, const json_t *settings)
{
    g_autoptr(json_t) masked = json_array();

    for (size_t i = 0; i < json_array_size(settings); i++) {
        g_autofree char *setting = secret_masked(text_at(settings, i));

        json_array_append_new(masked, text_value(setting));
    }
    add_lines(report, "Settings:", masked);
}

GString *bug_report(const json_t *run, const json_t *finding, const json_t *facts)
{
    const json_t *cell = json_object_get(facts, "cell");
    GString *report = g_string_new(NULL);

    add_prose(report, "# ", text_of(finding, "summary"), "\n\n## Platform\n\n");
    add_prose(report, "- MPI: ", text_of(run, "mpi"), "\n");
    add_prose(report, "- GPU back end: ", text_of(run, "gpu"), "\n");
    add_prose(report, "- Device: ",
              json_array_size(json_object_get(run, "devices")) > 0
                  ? text_at(json_object_get(run, "devices"), 0)
                  : "none",
              flag_of(run, "simulated") ? ". **Simulated: this was not seen on GPU hardware.**\n"
                                        : "\n");
    g_string_append_printf(report, "- Ranks: %s\n", text_of(json_object_get(cell, "axes"), "np"));
    add_prose(report, "- Found with Memtrix ", text_of(run, "memtrix"), "\n");
    add_settings(report, json_object_get(json_object_get(run, "options"), "environment"));

    g_string_append(report, "\n## Expected and found\n\nThe call should return, with the data that "
                            "the MPI standard defines.\n");
    add_block(report, "The simplest cell that failed:", text_of(cell, "id"));
    add_block(report, "Experiments on it showed:", text_of(finding, "simplest_summary"));
    add_block(report, "Found:", text_of(cell, "message"));
    add_lines(report, "Backtrace:", json_object_get(cell, "frames"));
    add_lines(report, "Tests with this failure:", json_object_get(finding, "tests"));

    g_string_append(report, "\n## To reproduce\n");
    add_block(report, "Build `repro.c`, which exits non-zero while the bug is there:",
              text_of(facts, "build"));
    add_block(report, "Run it:", text_of(facts, "run"));
    add_block(report, "What it gave:", text_of(facts, "output"));
    add_block(report, "With Memtrix:", text_of(facts, "command"));
    return report;
}
