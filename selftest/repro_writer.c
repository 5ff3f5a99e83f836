/* Usage: repro_writer BACKEND ID [DEVICE...]. Prints the cell's reproducer, or why there is none.
 * A random layout gets a shape that the id decides, unless it has its own. The variable TIMES makes
 * it repeat itself. */
#include "dtp/content.h"
#include "mtest/protocol.h"
#include "runner/base/text.h"
#include "runner/repro/source.h"

#include <stdio.h>

static struct cell_id *with_shape(const struct cell_id *id)
{
    const struct dtp_layout_rules rules = {
        .depth = DTP_DEFAULT_DEPTH,
        .direction = id_is(id, "layout", "backward") ? DTP_BACKWARD : DTP_FORWARD,
        .max_bytes = SIZE_MAX,
    };
    struct dtp_layout layout;
    char shape[MTEST_SHAPE_MAX];

    if (!id_is_drawn(id) || id_has(id, MTEST_SHAPE_AXIS) ||
        dtp_layout_draw(&layout, id_type(id), id_number(id, "count"), &rules,
                        dtp_mix_text(1, id->text)) != DTP_LAYOUT_OK)
        return id_parse(id->text);
    dtp_choices_format(&layout.choices, shape, sizeof shape);
    dtp_layout_free(&layout);
    return id_with(id, MTEST_SHAPE_AXIS, shape);
}

int main(int argc, char **argv)
{
    if (argc < 3)
        return 2;

    g_autofree struct cell_id *given = id_parse(argv[2]), *id = with_shape(given);
    g_autoptr(GPtrArray) devices = words_new();
    const char *times = g_getenv("TIMES");
    g_autoptr(GError) error = NULL;

    words_add_all(devices, argv + 3);

    g_autoptr(GString) source = repro_source(
        (struct repro_request){ id, repro_vendor(id, argv[1]), argv[2], argc > 3 ? devices : NULL,
                                times ? g_ascii_strtoull(times, NULL, 10) : 1 },
        &error);
    print_problem(error);
    return !source || fputs(source->str, stdout) < 0;
}
