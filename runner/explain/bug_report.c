#include "runner/explain/bug_report.h"

#include "runner/base/secrets.h"
#include "runner/base/text.h"
#include "runner/cell/calls.h"
#include "runner/explain/promise.h"
#include "runner/repro/constructors.h"

#include <string.h>
#include <sys/utsname.h>

#ifdef __clang__
#define COMPILER_NAME ""
#else
#define COMPILER_NAME "GCC "
#endif

enum { SHOWN_PIECES = 200 };

void exhibits_show(struct exhibits *exhibits, const struct verdict *cell)
{
    struct verdict *copy = verdict_copy(cell);

    verdict_free(exhibits->cell);
    exhibits->cell = copy;
}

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

/* Runs of the first release have stored them unmasked. A path would mean nothing elsewhere. */
static void add_settings(GString *report, const GPtrArray *settings)
{
    g_autoptr(GPtrArray) masked = words_new();

    for (guint i = 0; i < settings->len; i++) {
        if (!strchr(settings->pdata[i], '/'))
            g_ptr_array_add(masked, secret_masked(settings->pdata[i]));
    }
    add_lines(report, "Settings:", masked);
}

/* The sentence up to its first figure, about the MPI's function. */
static char *title_of(const struct finding *finding, const struct cell_id *id)
{
    g_autoptr(GRegex) figures = g_regex_new(
        " \\[\\w+: .*|, in \\d+ (of \\d+ )?(such )?cells?|(; [a-z ]+)?\\.$", 0, 0, NULL);
    const bool is_own = !finding->title && finding->simplest_summary;
    g_autofree char *sentence = printable(is_own ? finding->simplest_summary : finding->summary);
    g_autofree char *bare = g_regex_replace_literal(figures, sentence, -1, 0, "", 0, NULL);

    return g_strconcat(is_own && call_of(id->test).name ? "MPI_" : "", bare, NULL);
}

static void add_platform(GString *report, const struct run_info *run,
                         const struct exhibits *exhibits)
{
    const struct platform *platform = &run->platform;
    struct utsname system;

    add_prose(report, "\n## Platform\n\n- MPI: ", platform->mpi, "\n");
    if (uname(&system) == 0) {
        g_autofree char *name = g_get_os_info(G_OS_INFO_KEY_PRETTY_NAME);
        g_autofree char *words =
            g_strjoin(" ", system.sysname, system.release, system.machine, name, NULL);

        add_prose(report, "- System: ", words, "\n");
    }
    add_prose(report, "- Compiler: ", COMPILER_NAME __VERSION__, "\n");
    add_prose(report, "- GPU back end: ", platform->gpu, "\n");
    add_prose(report, "- Device: ", *platform_device(platform) ? platform_device(platform) : "none",
              platform->simulated ? ". **Simulated: this was not seen on GPU hardware.**\n" : "\n");
    add_prose(report, "- Ranks: ", id_value(exhibits->cell->id, "np"), "\n");
    add_prose(report, "- Found with Memtrix ", run->release, "\n");
    add_settings(report, run->settings.environment);
    add_block(report, "The MPI's configuration:", exhibits->configuration);
}

static void add_pieces(GString *text, const struct dtp_layout *layout)
{
    const size_t elements = layout->root->elements, extent = layout->base->extent;
    size_t pieces = 0;

    for (size_t first = 0, end; first < elements; first = end) {
        const ptrdiff_t offset = dtp_layout_offset(layout, first);

        end = first + 1;
        while (end < elements &&
               dtp_layout_offset(layout, end) == offset + (ptrdiff_t)((end - first) * extent))
            end++;
        if (pieces++ < SHOWN_PIECES)
            g_string_append_printf(text, "%zu at %td%s", end - first, offset,
                                   pieces % 8 ? "  " : "\n");
    }
    if (pieces > SHOWN_PIECES)
        g_string_append_printf(text, "and %zu more", pieces - SHOWN_PIECES);
}

static void add_layout(GString *report, const struct cell_id *id, const char *title,
                       struct dtp_layout *layout)
{
    g_autoptr(GString) calls = g_string_new(NULL), pieces = g_string_new(NULL);
    g_autoptr(GPtrArray) alone = g_ptr_array_new();

    g_ptr_array_add(alone, layout);
    array_free(repro_append_types(calls, id, alone));
    add_pieces(pieces, layout);

    g_autofree char *code = with_replaced(
        calls->str, "$base", layout->base->field_count > 0 ? "base" : layout->base->name);
    g_autofree char *lead = g_strdup_printf("A message is %zu of it. Its extent is %td bytes, and "
                                            "it has so many elements at these displacements:",
                                            layout->repeat, layout->extent);
    add_block(report, title, *code ? code : layout->base->name);
    add_block(report, lead, pieces->str);
}

/* Such as "The datatype of rank 0 to send and of rank 1 to receive:". */
static char *title_of_layout(const struct cell_id *id, const struct layouts *layouts,
                             const struct dtp_layout *layout)
{
    static const char *const uses[MTEST_SIDES] = { "send", "receive" };
    static const char *const plain_under[MTEST_SIDES] = { "random_recv", "random_send" };
    g_autoptr(GPtrArray) users = words_new();

    if (layouts->distinct->len == 1)
        return g_strdup("The datatype:");
    for (guint rank = 0; rank < id_number(id, "np"); rank++) {
        for (int side = 0; side < MTEST_SIDES; side++) {
            if (layouts_at(layouts, rank, side) == layout &&
                !id_is(id, "layout", plain_under[side]))
                words_add(users, "of rank %u to %s", rank, uses[side]);
        }
    }

    g_autofree char *list = words_join(users, ", and ");
    return users->len > 0 ? g_strdup_printf("The datatype %s:", list) : NULL;
}

static void add_layouts(GString *report, const struct cell_id *id)
{
    g_auto(Layouts) layouts = layouts_of(id);
    struct dtp_layout *of_file = file_layout_of(id);

    for (guint i = 0; i < layouts.distinct->len && !id_is_empty(id); i++) {
        g_autofree char *title = title_of_layout(id, &layouts, layouts.distinct->pdata[i]);

        if (title)
            add_layout(report, id, title, layouts.distinct->pdata[i]);
    }
    /* Without its key, an id does not say which was drawn. */
    if (of_file && id_has(id, MTEST_KEY_AXIS))
        add_layout(report, id, "The filetype:", of_file);
    layout_free(of_file);
}

GString *bug_report(const struct run_info *run, const struct finding *finding,
                    const struct exhibits *exhibits)
{
    const struct verdict *cell = exhibits->cell;
    g_autofree char *title = title_of(finding, cell->id), *promise = promise_of(cell->id);
    GString *report = g_string_new(NULL);

    add_prose(report, "# ", title, "\n");
    add_prose(report, "\n## What the standard promises\n\n", promise, "\n\n## What happens\n");
    add_block(report, "Found:", cell->message);
    add_lines(report, "Backtrace:", cell->frames);
    add_layouts(report, cell->id);
    add_block(report, "Experiments showed:", finding->simplest_summary);
    add_block(report, "In the whole run:", finding->summary);
    add_lines(report, "Tests with this failure:", finding->tests);

    g_string_append(report, "\n## To reproduce\n");
    add_block(report,
              "Build `repro.c`, which exits non-zero while the bug is there:", exhibits->build);
    add_block(report, "Run it:", exhibits->run);
    add_block(report, "What it gave:", exhibits->output);
    add_block(report, "There is no program of plain MPI:", finding->no_repro);
    add_block(report, "With Memtrix, in its build folder:", exhibits->command);
    add_platform(report, run, exhibits);
    return report;
}
