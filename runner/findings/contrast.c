#include "runner/findings/contrast.h"

#include "gpu/gpu.h"
#include "runner/base/text.h"
#include "runner/known/condition.h"

#include <math.h>
#include <stdlib.h>

/* How likely a clause may be to fit by chance. */
#define CHANCE 0.02
/* A longer list of values fits almost anything, and tells a reader little. */
#define MOST_NAMED 4
/* In nats. A threshold that is fitted to failures which fall at random gains about 1. */
#define THRESHOLD_COST 2.0

struct search {
    const struct evidence *evidence;
    const GPtrArray *failures;
    GPtrArray *passes; /* those that meet the condition so far */
    guint64 *smallest; /* failure, by test */
};

struct tally {
    guint failures, passes, kept;
};

/* A clause, or the size if it has no values. */
struct candidate {
    struct sieve clause;
    double chance; /* its logarithm */
};

bool sieve_passes(struct sieve clause, const struct sample *sample)
{
    if (clause.axis == EITHER_AXIS)
        return (clause.values >> sample->values[EVEN_AXIS] |
                clause.values >> sample->values[ODD_AXIS]) &
               1;
    return clause.values >> sample->values[clause.axis] & 1;
}

static bool meets(const struct search *search, struct sieve clause, const struct sample *sample)
{
    return clause.values ? sieve_passes(clause, sample)
                         : sample->bytes >= search->smallest[sample->test];
}

static double log_choose(double all, double some)
{
    return lgamma(all + 1) - lgamma(some + 1) - lgamma(all - some + 1);
}

/* If each test's failures fell at random among its cells, how likely is it that all meet one of
 * the `ways` clauses like this? */
static void consider(const struct search *search, struct sieve clause, double log_ways,
                     struct candidate *best)
{
    const guint tests = search->evidence->tests->len;
    g_autofree struct tally *tallies = g_new0(struct tally, tests);
    double chance = log_ways;
    bool tells = false;

    for (guint i = 0; i < search->failures->len; i++) {
        const struct sample *failure = search->failures->pdata[i];

        if (!meets(search, clause, failure))
            return;
        tallies[failure->test].failures++;
    }
    for (guint i = 0; i < search->passes->len; i++) {
        const struct sample *pass = search->passes->pdata[i];

        tallies[pass->test].passes++;
        tallies[pass->test].kept += meets(search, clause, pass);
    }
    for (const struct tally *t = tallies; t < tallies + tests; t++) {
        if (t->kept == t->passes)
            continue;
        chance += log_choose(t->kept + t->failures, t->failures) -
                  log_choose(t->passes + t->failures, t->failures);
        tells = true;
    }
    if (tells && chance < best->chance)
        *best = (struct candidate){ clause, chance };
}

static guint64 values_in(const GPtrArray *samples, int axis)
{
    guint64 values = 0;

    for (guint i = 0; i < samples->len; i++)
        values |= (guint64)1 << ((const struct sample *)samples->pdata[i])->values[axis];
    return values;
}

static struct candidate best_candidate(const struct search *search, guint tests)
{
    struct candidate best = { .chance = log(CHANCE) };
    const guint64 device = 2U << GPU_DEVICE, managed = 2U << GPU_MANAGED;

    for (int kind = 0; kind < GPU_KIND_COUNT; kind++)
        consider(search, (struct sieve){ EITHER_AXIS, 2U << kind }, log(GPU_MATRIX_KIND_COUNT),
                 &best);
    consider(search, (struct sieve){ EITHER_AXIS, device | managed }, log(GPU_MATRIX_KIND_COUNT),
             &best);
    for (int axis = 0; axis < (int)search->evidence->axes->len; axis++) {
        const guint64 failed = values_in(search->failures, axis),
                      all = failed | values_in(search->passes, axis);

        if (failed >> (MOST_VALUES - 1) || __builtin_popcountll(failed) > MOST_NAMED)
            continue;
        consider(search, (struct sieve){ axis, failed },
                 log_choose(__builtin_popcountll(all), __builtin_popcountll(failed)), &best);
    }
    /* Each test has a threshold of its own to fit. */
    consider(search, (struct sieve){ 0 }, tests * THRESHOLD_COST, &best);
    return best;
}

/* The memory comes first. */
static int compare_sieves(const void *left, const void *right)
{
    return (((const struct sieve *)left)->axis + 1) % (EITHER_AXIS + 1) -
           (((const struct sieve *)right)->axis + 1) % (EITHER_AXIS + 1);
}

/* If one side has other memory, then "either side" is the other one. */
static void name_sides(struct contrast *contrast)
{
    struct sieve *const end = contrast->sieves + contrast->count;

    for (struct sieve *either = contrast->sieves; either < end; either++) {
        for (const struct sieve *side = contrast->sieves; side < end; side++) {
            if (either->axis == EITHER_AXIS && side->axis <= ODD_AXIS &&
                !(side->values & either->values))
                either->axis = side->axis == EVEN_AXIS ? ODD_AXIS : EVEN_AXIS;
        }
    }
    qsort(contrast->sieves, contrast->count, sizeof *contrast->sieves, compare_sieves);
}

struct contrast contrast_of(const struct evidence *evidence, const GPtrArray *failures)
{
    g_autoptr(GPtrArray) passes = g_ptr_array_new();
    g_autofree guint64 *smallest = g_new0(guint64, evidence->tests->len);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    const struct search search = { evidence, failures, passes, smallest };
    struct contrast contrast = { .count = 0 };
    guint tests = 0;

    for (guint i = 0; i < failures->len; i++) {
        const struct sample *failure = failures->pdata[i];
        const GArray *own = evidence->passes->pdata[failure->test];
        const bool is_first = g_hash_table_add(seen, GUINT_TO_POINTER(failure->test));

        for (guint p = 0; is_first && p < own->len; p++)
            g_ptr_array_add(passes, &g_array_index(own, struct sample, p));
        smallest[failure->test] =
            is_first ? failure->bytes : MIN(smallest[failure->test], failure->bytes);
        tests += is_first;
    }
    for (struct candidate best; contrast.count < G_N_ELEMENTS(contrast.sieves) &&
                                (best = best_candidate(&search, tests)).chance < log(CHANCE);) {
        if (best.clause.values)
            contrast.sieves[contrast.count++] = best.clause;
        contrast.needs_size |= !best.clause.values;
        for (guint i = passes->len; i-- > 0;) {
            if (!meets(&search, best.clause, passes->pdata[i]))
                g_ptr_array_remove_index_fast(passes, i);
        }
    }
    name_sides(&contrast);
    contrast.passes = passes->len;
    return contrast;
}

GPtrArray *contrast_condition(const struct evidence *evidence, const struct contrast *contrast)
{
    GPtrArray *condition = condition_new();

    for (const struct sieve *sieve = contrast->sieves; sieve < contrast->sieves + contrast->count;
         sieve++) {
        const bool is_either = sieve->axis == EITHER_AXIS;
        const GPtrArray *names = evidence->values[is_either ? EVEN_AXIS : sieve->axis];
        GPtrArray *values =
            condition_add(condition, is_either ? FACT_MEMORY : evidence->axes->pdata[sieve->axis]);

        for (guint value = 0; value < names->len; value++) {
            if (sieve->values >> value & 1)
                words_add(values, "%s", (char *)names->pdata[value]);
        }
    }
    return condition;
}
