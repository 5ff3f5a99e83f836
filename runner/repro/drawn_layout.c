#include "runner/repro/drawn_layout.h"

#include "dtp/named.h"

void layout_free(void *layout)
{
    if (layout)
        dtp_layout_free(layout);
    g_free(layout);
}

static struct dtp_layout *on_heap(struct dtp_layout layout)
{
    struct dtp_layout *moved = g_new(struct dtp_layout, 1);

    *moved = layout;
    return moved;
}

static struct dtp_layout *layout_of(const struct cell_id *id, const char *shape)
{
    const struct dtp_choices choices = dtp_choices_parse(shape);
    const struct dtp_layout_rules rules = {
        .depth = DTP_DEFAULT_DEPTH,
        .direction = id_is(id, "layout", "backward") ? DTP_BACKWARD : DTP_FORWARD,
        .named = dtp_named_layout(id_value(id, "layout")),
        .max_bytes = SIZE_MAX,
    };
    struct dtp_layout layout;
    const bool exists = (choices.count > 0 || rules.named != DTP_BASE) && id_has(id, "layout") &&
                        dtp_layout_replay(&layout, id_type(id), id_number(id, "count"), &rules,
                                          &choices) == DTP_LAYOUT_OK;

    return exists ? on_heap(layout) : NULL;
}

static bool deal(struct layouts *layouts, const struct cell_id *id, char *const *shapes, guint seat)
{
    guint first = 0;

    while (!g_str_equal(shapes[first], shapes[seat]))
        first++;

    struct dtp_layout *layout =
        first < seat ? layouts->dealt->pdata[first] : layout_of(id, shapes[seat]);
    if (layout && first == seat)
        g_ptr_array_add(layouts->distinct, layout);
    g_ptr_array_add(layouts->dealt, layout);
    return layout != NULL;
}

struct layouts layouts_of(const struct cell_id *id)
{
    struct layouts layouts = { g_ptr_array_new_with_free_func(layout_free), g_ptr_array_new() };
    g_auto(GStrv) listed = g_strsplit(id_value(id, MTEST_SHAPE_AXIS), MTEST_SHAPE_SEPARATOR, -1);
    char *const none[] = { "", NULL }, *const *shapes = *listed ? listed : none;

    for (guint seat = 0; shapes[seat]; seat++) {
        if (!deal(&layouts, id, shapes, seat)) {
            g_ptr_array_set_size(layouts.distinct, 0);
            g_ptr_array_set_size(layouts.dealt, 0);
            break;
        }
    }
    return layouts;
}

void layouts_clear(struct layouts *layouts)
{
    g_ptr_array_unref(layouts->distinct);
    g_ptr_array_unref(layouts->dealt);
}

const struct dtp_layout *layouts_at(const struct layouts *layouts, guint rank, enum mtest_side side)
{
    const GPtrArray *dealt = layouts->dealt;

    return dealt->len > 0 ? dealt->pdata[(MTEST_SIDES * rank + side) % dealt->len] : NULL;
}

struct dtp_layout *file_layout_of(const struct cell_id *id)
{
    const struct dtp_layout_rules rules = {
        .depth = DTP_DEFAULT_DEPTH,
        .direction = DTP_FORWARD,
        .ascending = true,
        .max_bytes = SIZE_MAX,
    };
    const guint64 key = g_ascii_strtoull(id_value(id, MTEST_KEY_AXIS), NULL, 16);
    struct dtp_layout layout;
    const bool exists =
        id_is(id, "filetype", "random") && !id_is_empty(id) &&
        dtp_layout_draw(&layout, id_type(id), id_number(id, "count"), &rules, key) == DTP_LAYOUT_OK;

    return exists ? on_heap(layout) : NULL;
}
