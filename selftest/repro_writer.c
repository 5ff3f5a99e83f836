/* Usage: repro_writer BACKEND ID [DEVICE...]. Prints the cell's reproducer, or why there is none.
 * A random layout gets shapes that the id decides: one, or as many as the variable SHAPES says.
 * The variable TIMES makes the program repeat itself. */
#include "dtp/content.h"
#include "mtest/protocol.h"
#include "runner/base/text.h"
#include "runner/repro/source.h"

#include <stdio.h>

static unsigned setting(const char *name)
{
    return g_getenv(name) ? g_ascii_strtoull(g_getenv(name), NULL, 10) : 1;
}

static struct cell_id *with_shapes(const struct cell_id *id)
{
    const struct dtp_layout_rules rules = {
        .depth = DTP_DEFAULT_DEPTH,
        .direction = id_is(id, "layout", "backward") ? DTP_BACKWARD : DTP_FORWARD,
        .max_bytes = SIZE_MAX,
    };
    g_autoptr(GPtrArray) shapes = words_new();

    for (unsigned seat = 0; id_is_drawn(id) && seat < setting("SHAPES"); seat++) {
        struct dtp_layout layout;
        char shape[MTEST_SHAPE_MAX];

        if (dtp_layout_draw(&layout, id_type(id), id_number(id, "count"), &rules,
                            dtp_mix_text(1 + seat, id->text)) != DTP_LAYOUT_OK)
            break;
        dtp_choices_format(&layout.choices, shape, sizeof shape);
        dtp_layout_free(&layout);
        words_add(shapes, "%s", shape);
    }

    g_autofree char *list = words_join(shapes, MTEST_SHAPE_SEPARATOR);
    return id_with(id, MTEST_SHAPE_AXIS, *list ? list : NULL);
}

int main(int argc, char **argv)
{
    if (argc < 3)
        return 2;

    g_autofree struct cell_id *given = id_parse(argv[2]), *id = with_shapes(given);
    g_autoptr(GPtrArray) devices = words_new();
    g_autoptr(GError) error = NULL;

    words_add_all(devices, argv + 3);

    g_autoptr(GString) source =
        repro_source((struct repro_request){ id, repro_vendor(id, argv[1]), id->text,
                                             argc > 3 ? devices : NULL, setting("TIMES") },
                     &error);
    print_problem(error);
    return !source || fputs(source->str, stdout) < 0;
}
