#include "runner/explain/lab.h"

#include "runner/base/text.h"

#include <string.h>

static void axis_free(void *data)
{
    struct lab_axis *axis = data;

    g_free(axis->name);
    g_ptr_array_unref(axis->values);
    g_free(axis);
}

struct lab lab_new(struct apparatus apparatus, const struct finding *finding)
{
    return (struct lab){
        .apparatus = apparatus,
        .finding = finding,
        .points = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free),
        .verdicts = g_hash_table_new_full(NULL, NULL, NULL, verdict_free),
        .draws = g_ptr_array_new_with_free_func(g_free),
        .axes = g_ptr_array_new_with_free_func(axis_free),
    };
}

void lab_clear(struct lab *lab)
{
    g_hash_table_unref(lab->points);
    g_hash_table_unref(lab->verdicts);
    g_ptr_array_unref(lab->draws);
    g_ptr_array_unref(lab->axes);
}

const struct lab_axis *lab_axis(const struct lab *lab, const char *name)
{
    for (guint i = 0; i < lab->axes->len; i++) {
        if (strcmp(((struct lab_axis *)lab->axes->pdata[i])->name, name) == 0)
            return lab->axes->pdata[i];
    }
    return NULL;
}

void lab_add_value(struct lab *lab, const char *axis, const char *value, bool is_implied)
{
    if (!lab_axis(lab, axis)) {
        struct lab_axis *added = g_new(struct lab_axis, 1);

        *added = (struct lab_axis){ g_strdup(axis), words_new(), is_implied };
        g_ptr_array_add(lab->axes, added);
    }
    words_add_once(lab_axis(lab, axis)->values, value);
}

const struct cell_id *lab_point(struct lab *lab, const char *text)
{
    struct cell_id *point = g_hash_table_lookup(lab->points, text);

    if (!point) {
        point = id_parse(text);
        g_hash_table_insert(lab->points, (char *)point->text, point);
    }
    return point;
}

const struct cell_id *lab_vary(struct lab *lab, const struct cell_id *point, const char *axis,
                               const char *value)
{
    const struct lab_axis *known = lab_axis(lab, axis);
    const bool is_implied =
        value && known && known->first_is_implied && strcmp(known->values->pdata[0], value) == 0;
    g_autofree struct cell_id *changed = id_with(point, axis, is_implied ? NULL : value);
    const guint64 extent = id_type(changed)->extent;

    if (strcmp(axis, "type") == 0 && id_has(point, "count"))
        return lab_vary_number(lab, changed, "count", (id_bytes(point) + extent - 1) / extent);
    return lab_point(lab, changed->text);
}

const struct cell_id *lab_vary_number(struct lab *lab, const struct cell_id *point,
                                      const char *axis, guint64 number)
{
    g_autofree char *digits = g_strdup_printf("%" G_GUINT64_FORMAT, number);

    return lab_vary(lab, point, axis, digits);
}

bool lab_has_time(const struct lab *lab)
{
    return lab->apparatus.has_time(lab->apparatus.data);
}

void lab_run(struct lab *lab, const GPtrArray *points)
{
    g_autoptr(GPtrArray) untried = g_ptr_array_new();

    for (guint i = 0; i < points->len; i++) {
        if (!lab_verdict(lab, points->pdata[i]) &&
            !g_ptr_array_find(untried, points->pdata[i], NULL))
            g_ptr_array_add(untried, points->pdata[i]);
    }
    if (untried->len == 0 || !lab_has_time(lab))
        return;
    lab->apparatus.run(lab, untried, lab->apparatus.data);
    lab->experiments += untried->len;
}

enum outcome lab_try(struct lab *lab, const struct cell_id *point)
{
    g_autoptr(GPtrArray) alone = g_ptr_array_new();

    g_ptr_array_add(alone, (void *)point);
    lab_run(lab, alone);

    const struct verdict *verdict = lab_verdict(lab, point);
    if (!verdict || verdict->status == STATUS_PASS)
        return verdict ? PASSES : UNKNOWN;
    return verdict->status == lab->finding->status &&
                   symptoms_are_alike(&verdict->symptom, &lab->finding->symptom)
               ? FAILS
               : UNKNOWN;
}

void lab_record(struct lab *lab, const struct cell_id *point, const struct verdict *verdict)
{
    g_hash_table_insert(lab->verdicts, (void *)point, verdict_copy(verdict));
}

void lab_record_draw(struct lab *lab, const struct cell_id *point, guint seat, const char *shape)
{
    struct lab_draw *draw = g_new(struct lab_draw, 1);

    *draw = (struct lab_draw){ .point = point, .seat = seat };
    g_strlcpy(draw->shape, shape, sizeof draw->shape);
    g_ptr_array_add(lab->draws, draw);
}

const struct verdict *lab_verdict(const struct lab *lab, const struct cell_id *point)
{
    return g_hash_table_lookup(lab->verdicts, point);
}

void lab_forget(struct lab *lab, const struct cell_id *point)
{
    g_hash_table_remove(lab->verdicts, point);
}
