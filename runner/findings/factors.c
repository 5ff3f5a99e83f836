#include "runner/findings/factors.h"

#include "runner/base/text.h"
#include "runner/known/condition.h"

bool factors_hold(const struct factors *factors, const struct sample *sample)
{
    for (int axis = 0; axis <= EITHER_AXIS; axis++) {
        if (factors->values[axis] &&
            !sieve_passes((struct sieve){ axis, factors->values[axis] }, sample))
            return false;
    }
    return true;
}

bool factors_are_among(const struct factors *some, const struct factors *all)
{
    for (int axis = 0; axis <= EITHER_AXIS; axis++) {
        const bool by_sides = axis == EITHER_AXIS && all->values[EVEN_AXIS];

        if (some->values[axis] && !all->values[axis] && !by_sides)
            return false;
    }
    return true;
}

bool factors_are_specific(const struct factors *factors)
{
    for (int axis = ODD_AXIS + 1; axis < MOST_AXES; axis++) {
        if (factors->values[axis])
            return true;
    }
    return false;
}

struct factors factors_in_common(const struct factors *one, const struct factors *other)
{
    struct factors common = { .needs_size = one->needs_size && other->needs_size };

    for (int axis = 0; axis <= EITHER_AXIS; axis++)
        common.values[axis] = one->values[axis] & other->values[axis];
    return common;
}

static void add_clause(GPtrArray *condition, const char *fact, const GPtrArray *names, guint64 set)
{
    GPtrArray *values = set ? condition_add(condition, fact) : NULL;

    for (guint value = 0; value < names->len; value++) {
        if (set >> value & 1)
            words_add(values, "%s", (char *)names->pdata[value]);
    }
}

GPtrArray *factors_condition(const struct evidence *evidence, const struct factors *factors)
{
    GPtrArray *condition = condition_new();

    add_clause(condition, FACT_MEMORY, evidence->values[EVEN_AXIS], factors->values[EITHER_AXIS]);
    for (guint axis = 0; axis < evidence->axes->len; axis++)
        add_clause(condition, evidence->axes->pdata[axis], evidence->values[axis],
                   factors->values[axis]);
    return condition;
}

guint64 factors_passes(const struct evidence *evidence, const struct factors *factors,
                       const GPtrArray *failures)
{
    const struct sample **smallest = g_new0(const struct sample *, evidence->tests->len);
    guint64 count = 0;

    for (guint i = 0; i < failures->len; i++) {
        const struct sample *failure = failures->pdata[i];

        if (!smallest[failure->test] || failure->bytes < smallest[failure->test]->bytes)
            smallest[failure->test] = failure;
    }
    for (guint test = 0; test < evidence->tests->len; test++) {
        const GArray *passes = evidence->passes->pdata[test];

        for (guint i = 0; smallest[test] && i < passes->len; i++) {
            const struct sample *pass = &g_array_index(passes, struct sample, i);

            count += (!factors->needs_size || pass->bytes >= smallest[test]->bytes) &&
                     factors_hold(factors, pass);
        }
    }
    g_free((void *)smallest);
    return count;
}

double factors_doubt(const struct evidence *evidence, const struct factors *factors,
                     const GPtrArray *failures)
{
    const double passes = (double)factors_passes(evidence, factors, failures);

    return passes / (passes + failures->len);
}
