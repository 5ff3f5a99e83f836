#include "runner/explain/conclusion.h"

#include "runner/findings/sentence.h"
#include "runner/text.h"

#include <string.h>

static bool has_text(const json_t *array, const char *text)
{
    for (size_t i = 0; i < json_array_size(array); i++) {
        if (strcmp(text_at(array, i), text) == 0)
            return true;
    }
    return false;
}

static bool allows(const struct lab *lab, const char *axis, const json_t *values, const char *seen)
{
    g_auto(GStrv) sides = g_strsplit(seen, "/", 2);

    if (strcmp(axis, "memory") == 0)
        return has_text(values, sides[0]) || has_text(values, sides[1]);
    return has_text(values, seen) ||
           (strcmp(seen, "default") == 0 && has_text(values, text_of(lab->implied, axis)));
}

/* The cells do not record their constructors, so that clause cannot be held against them. */
static bool all_failures_meet(const struct lab *lab, json_t *when, const json_t *finding)
{
    for (void *clause = json_object_iter(when); clause;
         clause = json_object_iter_next(when, clause)) {
        const char *axis = json_object_iter_key(clause);
        json_t *seen = json_object_get(json_object_get(finding, "seen"),
                                       strcmp(axis, "memory") == 0 ? "pair" : axis);

        for (void *value = json_object_iter(seen); value;
             value = json_object_iter_next(seen, value)) {
            if (!allows(lab, axis, json_object_iter_value(clause), json_object_iter_key(value)))
                return false;
        }
    }
    return true;
}

void conclude(const struct lab *lab, const json_t *point, json_t *when, const char *size,
              json_t *finding)
{
    g_autofree char *id = point_id(point);
    g_autoptr(json_t) alone = json_pack("{s[s] ss ss sO ss}", "tests", text_of(point, "test"),
                                        "status", text_of(finding, "status"), "symptom",
                                        text_of(finding, "symptom"), "when", when, "size", size);
    const bool is_above_others =
        strcmp(size, "from") == 0 && id_bytes(id) > number_of(finding, "min_bytes");

    set_number(alone, "min_bytes", id_bytes(id));
    sentence_write(alone);
    set_text(finding, "simplest_summary", text_of(alone, "summary"));
    if (!all_failures_meet(lab, when, finding))
        return;
    json_object_set(finding, "when", when);
    set_number(finding, "passes", 0);
    if (!is_above_others)
        set_text(finding, "size", size);
}
