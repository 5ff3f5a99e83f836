#include "runner/explain/bug_report.h"

#include "runner/base/secrets.h"
#include "runner/base/text.h"

#include <string.h>

void exhibits_drop_reproducer(struct exhibits *exhibits)
{
    replace_text(&exhibits->build, NULL);
    replace_text(&exhibits->run, NULL);
    replace_text(&exhibits->output, NULL);
}

void exhibits_clear(struct exhibits *exhibits)
{
    exhibits_drop_reproducer(exhibits);
    verdict_free(exhibits->cell);
    g_free(exhibits->command);
}

static void add_prose(GString *report, const char *before, const char *text, const char *after)
{
    g_autofree char *plain = g_strdelimit(printable(text ? text : ""), "\n", ' ');

    g_string_append(report, before);
    for (const char *c = plain; *c; c++)
        g_string_append_c(strchr("\\`*_[]<>&#|@~", *c) ? g_string_append_c(report, '\\') : report,
                          *c);
    g_string_append(report, after);
}

/* Indented, which no text can break out of. */
static void add_block(GString *report, const char *lead, const char *text)
{
    g_autofree char *plain = printable(text ? text : "");
    g_auto(GStrv) lines = g_strsplit(g_strchomp(plain), "\n", -1);

    if (!*plain)
        return;
    g_string_append_printf(report, "\n%s\n\n", lead);
    for (char **line = lines; *line; line++)
        g_string_append_printf(report, "    %s\n", *line);
}

static void add_lines(GString *report, const char *lead, const GPtrArray *lines)
{
    g_autofree char *text = words_join(lines, "\n");

    add_block(report, lead, text);
}

/* Runs of the first release have stored them unmasked. */
static void add_settings(GString *report, const GPtrArray *settings)
{
    g_autoptr(GPtrArray) masked = words_new();

    for (guint i = 0; i < settings->len; i++)
        g_ptr_array_add(masked, secret_masked(settings->pdata[i]));
    add_lines(report, "Settings:", masked);
}

GString *bug_report(const struct run_info *run, const struct finding *finding,
                    const struct exhibits *exhibits)
{
    const struct platform *platform = &run->platform;
    const struct verdict *cell = exhibits->cell;
    GString *report = g_string_new(NULL);

    add_prose(report, "# ", finding->summary, "\n\n## Platform\n\n");
    add_prose(report, "- MPI: ", platform->mpi, "\n");
    add_prose(report, "- GPU back end: ", platform->gpu, "\n");
    add_prose(report, "- Device: ", *platform_device(platform) ? platform_device(platform) : "none",
              platform->simulated ? ". **Simulated: this was not seen on GPU hardware.**\n" : "\n");
    add_prose(report, "- Ranks: ", id_value(cell->id, "np"), "\n");
    add_prose(report, "- Found with Memtrix ", run->release, "\n");
    add_settings(report, run->settings.environment);

    g_string_append(report, "\n## Expected and found\n\nThe call should return, with the data that "
                            "the MPI standard defines.\n");
    add_block(report, "The simplest cell that failed:", cell->id->text);
    add_block(report, "Experiments on it showed:", finding->simplest_summary);
    add_block(report, "Found:", cell->message);
    add_lines(report, "Backtrace:", cell->frames);
    add_lines(report, "Tests with this failure:", finding->tests);

    g_string_append(report, "\n## To reproduce\n");
    add_block(report,
              "Build `repro.c`, which exits non-zero while the bug is there:", exhibits->build);
    add_block(report, "Run it:", exhibits->run);
    add_block(report, "What it gave:", exhibits->output);
    add_block(report, "With Memtrix:", exhibits->command);
    return report;
}
