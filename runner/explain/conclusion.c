#include "runner/explain/conclusion.h"

#include "runner/base/text.h"
#include "runner/findings/sentence.h"

#include <string.h>

static bool allows(const struct lab *lab, const struct clause *clause, const char *seen)
{
    const struct lab_axis *axis = lab_axis(lab, clause->fact);
    g_auto(GStrv) sides = g_strsplit(seen, "/", 2);

    if (strcmp(clause->fact, FACT_MEMORY) == 0)
        return words_have(clause->values, sides[0]) || words_have(clause->values, sides[1]);
    if (axis && axis->first_is_implied && strcmp(seen, DEFAULT_VALUE) == 0)
        seen = axis->values->pdata[0];
    return words_have(clause->values, seen);
}

/* The cells do not record their constructors, so that clause cannot be held against them. */
static bool all_failures_meet(const struct lab *lab, const GPtrArray *when,
                              const struct finding *finding)
{
    for (guint c = 0; c < when->len; c++) {
        const struct clause *clause = when->pdata[c];
        const struct clause *seen = condition_clause(
            finding->seen, strcmp(clause->fact, FACT_MEMORY) == 0 ? FACT_PAIR : clause->fact);

        for (guint i = 0; seen && i < seen->values->len; i++) {
            if (!allows(lab, clause, seen->values->pdata[i]))
                return false;
        }
    }
    return true;
}

void conclude(const struct lab *lab, const struct cell_id *point, GPtrArray *when, enum size size,
              struct finding *finding)
{
    g_autoptr(GPtrArray) tests = words_new();
    struct finding alone = { .tests = tests,
                             .status = finding->status,
                             .symptom = finding->symptom,
                             .when = when,
                             .size = size,
                             .min_bytes = id_bytes(point) };

    words_add_once(tests, point->test);
    sentence_write(&alone);
    finding->simplest_summary = alone.summary;
    if (!all_failures_meet(lab, when, finding))
        return;
    g_ptr_array_unref(finding->when);
    finding->when = g_ptr_array_ref(when);
    finding->passes = 0;
    if (size != SIZE_FROM || alone.min_bytes <= finding->min_bytes)
        finding->size = size;
}
