#include "runner/explain/narrow.h"

#include "mtest/protocol.h"
#include "runner/explain/conclusion.h"
#include "runner/explain/shape.h"
#include "runner/text.h"

#include <string.h>

/* Crashes cost a launch each, so a long axis is tried in full only if one of its first values
 * passes. */
enum { FIRST_VALUES = 7 };

/* Consumes the candidate, and moves to it if it fails. */
static bool move_if_failing(struct lab *lab, json_t **point, json_t *candidate)
{
    const bool fails = lab_try(lab, candidate) == FAILS;

    json_decref(fails ? *point : candidate);
    if (fails)
        *point = candidate;
    return fails;
}

static json_t *with_value(const json_t *point, const char *axis, const char *value)
{
    return point_with(point, axis, *value ? value : NULL);
}

static void simplify(struct lab *lab, json_t **point)
{
    const char *host = text_at(json_object_get(lab->values, "even"), 0);
    g_autoptr(json_t) half = point_with(*point, "even", host);

    if (!move_if_failing(lab, point, point_with(half, "odd", host)) &&
        !move_if_failing(lab, point, json_incref(half)))
        move_if_failing(lab, point, point_with(*point, "odd", host));
    /* An axis may be free only once another has its default. */
    for (bool moved = true; moved;) {
        moved = false;
        for (void *entry = json_object_iter(lab->values); entry;
             entry = json_object_iter_next(lab->values, entry)) {
            const char *axis = json_object_iter_key(entry),
                       *first = text_at(json_object_iter_value(entry), 0);

            if (strcmp(axis, "even") != 0 && !point_is(*point, axis, first))
                moved |= move_if_failing(lab, point, with_value(*point, axis, first));
        }
    }
    for (guint64 ranks = 2; ranks < point_number(*point, "np"); ranks++)
        move_if_failing(lab, point, point_with_number(*point, "np", ranks));
}

/* A count may be too small for the datatype's constructors, which says nothing about the size. */
static bool have_same_constructors(const json_t *one, const json_t *other)
{
    g_autoptr(json_t) ones = shape_constructors(one), others = shape_constructors(other);

    return ones == others || json_equal(ones, others);
}

/* Returns whether the count below passes. Assumes that failures do not stop as the count grows. */
static bool bisect(struct lab *lab, json_t **point)
{
    guint64 low = 0;
    bool passes_below = false;

    for (guint64 high; (high = point_number(*point, "count")) > low + 1 && lab_has_time(lab);) {
        const guint64 middle = low == 0 ? 1 : low + (high - low) / 2;
        json_t *candidate = point_with_number(*point, "count", middle);
        const bool tells =
            lab_try(lab, candidate) == PASSES && have_same_constructors(*point, candidate);

        if (!move_if_failing(lab, point, candidate)) {
            low = middle;
            passes_below = tells;
        }
    }
    return passes_below;
}

static void vary_axis(struct lab *lab, const json_t *point, const char *axis, json_t *when)
{
    const json_t *values = json_object_get(lab->values, axis);
    g_autoptr(json_t) failing = json_array();
    bool matters = false;

    for (size_t first = 0; first < json_array_size(values) && (first == 0 || matters);
         first += FIRST_VALUES) {
        const size_t end = MIN(first + FIRST_VALUES, json_array_size(values));
        g_autoptr(json_t) points = json_array();

        for (size_t i = first; i < end; i++)
            json_array_append_new(points, with_value(point, axis, text_at(values, i)));
        lab_run(lab, points);
        for (size_t i = first; i < end; i++) {
            const enum outcome outcome = lab_try(lab, json_array_get(points, i - first));

            matters |= outcome == PASSES;
            if (outcome == FAILS)
                json_array_append_new(failing, text_value(*text_at(values, i)
                                                              ? text_at(values, i)
                                                              : text_of(lab->implied, axis)));
        }
    }
    if (matters && json_array_size(failing) > 0)
        json_object_set(when, axis, failing);
}

static json_t *kinds_in(const json_t *kinds, unsigned set)
{
    json_t *names = json_array();

    for (size_t i = 0; i < json_array_size(kinds); i++) {
        if (set & 1U << i)
            json_array_append(names, json_array_get(kinds, i));
    }
    return names;
}

/* Says it as simply as the pairs allow: by the memory of either side, of each side, or pair by
 * pair. */
static void vary_memory(struct lab *lab, const json_t *point, json_t *when)
{
    const json_t *kinds = json_object_get(lab->values, "even");
    const size_t count = json_array_size(kinds);
    g_autoptr(json_t) points = json_array(), pairs = json_array();
    unsigned evens = 0, odds = 0, in_passes = 0, all = (1U << count) - 1;
    bool by_either = true, by_each = true;

    for (size_t pair = 0; pair < count * count; pair++) {
        g_autoptr(json_t) half = point_with(point, "even", text_at(kinds, pair / count));

        json_array_append_new(points, point_with(half, "odd", text_at(kinds, pair % count)));
    }
    lab_run(lab, points);
    for (size_t pair = 0; pair < count * count; pair++) {
        const enum outcome outcome = lab_try(lab, json_array_get(points, pair));

        in_passes |= outcome == PASSES ? 1U << pair / count | 1U << pair % count : 0;
        if (outcome == FAILS) {
            evens |= 1U << pair / count;
            odds |= 1U << pair % count;
            json_array_append_new(pairs, json_sprintf("%s/%s", text_at(kinds, pair / count),
                                                      text_at(kinds, pair % count)));
        }
    }
    for (size_t pair = 0; pair < count * count; pair++) {
        const enum outcome outcome = lab_try(lab, json_array_get(points, pair));

        by_either &= outcome != FAILS || (1U << pair / count | 1U << pair % count) & ~in_passes;
        by_each &= outcome != PASSES || !(evens & 1U << pair / count && odds & 1U << pair % count);
    }
    if (in_passes == 0 || evens == 0)
        return;
    if (by_either)
        json_object_set_new(when, "memory",
                            kinds_in(kinds, evens & odds & ~in_passes ? evens & odds & ~in_passes
                                                                      : all & ~in_passes));
    else if (!by_each)
        json_object_set(when, "pair", pairs);
    if (!by_either && by_each && evens != all)
        json_object_set_new(when, "even", kinds_in(kinds, evens));
    if (!by_either && by_each && odds != all)
        json_object_set_new(when, "odd", kinds_in(kinds, odds));
}

static json_t *vary_all(struct lab *lab, const json_t *point)
{
    json_t *when = json_object();

    vary_memory(lab, point, when);
    for (void *entry = json_object_iter(lab->values); entry;
         entry = json_object_iter_next(lab->values, entry)) {
        if (strcmp(json_object_iter_key(entry), "even") != 0)
            vary_axis(lab, point, json_object_iter_key(entry), when);
    }
    return when;
}

/* No experiment leaves its list line, so what the run showed of the lines stays. */
static void keep_line_axes(const json_t *before, json_t *when)
{
    static const char *const axes[] = { "profile", "env", "mpiexecarg" };

    for (size_t i = 0; i < G_N_ELEMENTS(axes); i++) {
        if (json_object_get(before, axes[i]))
            json_object_set(when, axes[i], json_object_get(before, axes[i]));
    }
}

json_t *narrow_down(struct lab *lab, const json_t *example, json_t *finding)
{
    json_t *point = json_copy((json_t *)example);

    simplify(lab, &point);
    if (*text_of(point, "layout"))
        shape_shrink(lab, &point);

    /* Before the size shrinks: at the very threshold, any change may hide the fault. */
    g_autoptr(json_t) roomy = json_incref(point);
    const bool has_threshold = bisect(lab, &point);
    if (*text_of(point, MTEST_SHAPE_AXIS) && !json_equal(point, roomy))
        shape_shrink(lab, &point);

    g_autoptr(json_t) when = vary_all(lab, roomy);
    g_autofree char *id = point_id(point);
    json_t *constructors = shape_constructors(point);
    if (constructors)
        json_object_set_new(when, "constructor", constructors);
    if (lab_has_time(lab)) {
        const bool is_any_size = *text_of(point, "count") && !json_equal(point, roomy) &&
                                 point_number(point, "count") == 1;

        keep_line_axes(json_object_get(finding, "when"), when);
        conclude(lab, point, when, has_threshold ? "from" : is_any_size ? "every" : "", finding);
    } else {
        set_text(finding, "caveat", NOT_NARROWED);
    }
    set_number(finding, "min_bytes", MIN(id_bytes(id), number_of(finding, "min_bytes")));
    set_number(finding, "np", MIN(point_number(point, "np"), number_of(finding, "np")));
    return point;
}
