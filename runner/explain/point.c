#include "runner/explain/point.h"

#include "dtp/signature.h"
#include "mtest/protocol.h"
#include "runner/cell.h"

#include <string.h>

json_t *point_parse(const char *id)
{
    g_autofree char *test = id_test(id);
    g_auto(GStrv) axes = id_axes(id);
    json_t *point = json_object();

    set_text(point, "test", test);
    for (char **axis = axes; *axis; axis++) {
        g_auto(GStrv) parts = g_strsplit(*axis, "=", 2);

        if (parts[0])
            set_text(point, parts[0], parts[1]);
    }
    return point;
}

char *point_id(const json_t *point)
{
    GString *id = g_string_new(text_of(point, "test"));
    json_t *axes = (json_t *)point;

    for (void *entry = json_object_iter_next(axes, json_object_iter(axes)); entry;
         entry = json_object_iter_next(axes, entry))
        g_string_append_printf(id, "/%s=%s", json_object_iter_key(entry),
                               text_of(point, json_object_iter_key(entry)));
    return g_string_free(id, FALSE);
}

guint64 point_number(const json_t *point, const char *axis)
{
    return g_ascii_strtoull(text_of(point, axis), NULL, 10);
}

bool point_is(const json_t *point, const char *axis, const char *value)
{
    return strcmp(text_of(point, axis), value) == 0;
}

json_t *point_with(const json_t *point, const char *axis, const char *value)
{
    json_t *changed = json_copy((json_t *)point);

    if (value)
        set_text(changed, axis, value);
    else
        json_object_del(changed, axis);
    if (value && strcmp(axis, "type") == 0 && *text_of(point, "count")) {
        const guint64 bytes = point_number(point, "count") * type_extent(text_of(point, "type")),
                      extent = type_extent(value);
        g_autofree char *count =
            g_strdup_printf("%" G_GUINT64_FORMAT, (bytes + extent - 1) / extent);

        set_text(changed, "count", count);
    }
    return changed;
}

json_t *point_with_number(const json_t *point, const char *axis, guint64 number)
{
    g_autofree char *digits = g_strdup_printf("%" G_GUINT64_FORMAT, number);

    return point_with(point, axis, digits);
}

const struct dtp_type *point_type(const json_t *point)
{
    char problem[128];
    const struct dtp_type *type =
        dtp_signature_parse(text_of(point, "type"), problem, sizeof problem);

    return type ? type : dtp_type_find("MPI_INT");
}

bool point_layout(const json_t *point, struct dtp_layout *layout)
{
    const struct dtp_choices choices = dtp_choices_parse(text_of(point, MTEST_SHAPE_AXIS));
    const struct dtp_layout_rules rules = {
        .depth = DTP_DEFAULT_DEPTH,
        .direction = point_is(point, "layout", "backward") ? DTP_BACKWARD : DTP_FORWARD,
        .max_bytes = SIZE_MAX,
    };

    return choices.count > 0 && *text_of(point, "layout") &&
           dtp_layout_replay(layout, point_type(point), point_number(point, "count"), &rules,
                             &choices) == DTP_LAYOUT_OK;
}
