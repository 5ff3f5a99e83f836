#include "runner/findings/kin.h"

#include "runner/base/text.h"
#include "runner/findings/causes.h"
#include "runner/findings/split.h"
#include "runner/known/condition.h"

#include <string.h>

/* So few crashes say little about where a bug lies: damage shows in many functions. */
enum { FEW = 10 };

/* If so large a part of their tests' cells pass, failures with a vague symptom may have any causes.
 */
#define SCATTERED 0.9

/* A cause that strikes nearly all of its cells is another than one that spares most of them. */
#define UNLIKE_DOUBTS 0.5

/* The family of its call, and the kind of its datatype. Few bugs cross those. */
static char *field_of(const struct sample *failure)
{
    const struct cell_id *id = failure->id;

    return g_strdup_printf("%.*s %d %d", (int)strcspn(id->test, "/"), id->test,
                           id_has(id, "layout"), id_is(id, "layout", "backward"));
}

static bool share_field(const struct part *one, const struct part *other)
{
    g_autofree char *first = field_of(one->failures->pdata[0]),
                    *second = field_of(other->failures->pdata[0]);

    return g_str_equal(first, second);
}

static void part_clear(void *part)
{
    g_ptr_array_unref(((struct part *)part)->failures);
}

bool parts_share_tests(const struct part *larger, const struct part *smaller)
{
    g_autoptr(GHashTable) tests = g_hash_table_new(NULL, NULL);
    guint shared = 0;

    for (guint i = 0; i < larger->failures->len; i++)
        g_hash_table_add(tests,
                         GUINT_TO_POINTER(((struct sample *)larger->failures->pdata[i])->test));
    for (guint i = 0; i < smaller->failures->len; i++)
        shared += g_hash_table_contains(
            tests, GUINT_TO_POINTER(((struct sample *)smaller->failures->pdata[i])->test));
    return 2 * shared >= smaller->failures->len;
}

static bool is_about_memory(const struct contrast *contrast)
{
    return contrast->count > 0 &&
           (contrast->sieves[0].axis <= ODD_AXIS || contrast->sieves[0].axis == EITHER_AXIS);
}

static bool share_clause(const struct contrast *one, const struct contrast *other)
{
    for (guint i = 0; i < one->count * other->count; i++) {
        const struct sieve a = one->sieves[i / other->count], b = other->sieves[i % other->count];

        if (a.axis == b.axis && a.values == b.values)
            return true;
    }
    return false;
}

/* Two parts with one symptom. */
static bool are_one_fault(const struct evidence *evidence, const struct part *larger,
                          const struct part *smaller)
{
    const struct contrast first = contrast_of(evidence, larger->failures),
                          second = contrast_of(evidence, smaller->failures);
    g_autoptr(GPtrArray) firsts = contrast_condition(evidence, &first),
                         seconds = contrast_condition(evidence, &second);
    const bool is_loose = first.passes > 0 || second.passes > 0;

    /* A threshold shows at other payloads in calls whose buffers hold several messages. */
    if ((first.needs_size && second.needs_size) ||
        (first.count > 0 && conditions_are_equal(firsts, seconds)))
        return true;
    /* Any bug may give wrong data. The other symptoms say more. */
    if (symptom_is_wrong_data(&larger->cluster->symptom))
        return false;
    if (larger->cluster->status == STATUS_CRASH)
        return is_loose;
    return (is_loose && share_clause(&first, &second)) ||
           (parts_share_tests(larger, smaller) &&
            (is_loose || (is_about_memory(&first) && is_about_memory(&second))));
}

/* By symptoms and statistics alone. */
static bool look_alike(const struct evidence *evidence, const struct part *larger,
                       const struct part *smaller)
{
    const struct symptom *one = &larger->cluster->symptom, *other = &smaller->cluster->symptom;

    if (larger->cluster->bug || smaller->cluster->bug)
        return g_strcmp0(larger->cluster->bug, smaller->cluster->bug) == 0;
    if (larger->cluster == smaller->cluster)
        return are_one_fault(evidence, larger, smaller);
    if (larger->cluster->status != smaller->cluster->status || !symptoms_are_of_a_kind(one, other))
        return false;
    if (larger->cluster->status == STATUS_CRASH && symptoms_share_component(one, other))
        return true;
    return smaller->failures->len < FEW && parts_share_tests(larger, smaller);
}

static bool all_meet(const struct factors *factors, const GPtrArray *failures)
{
    for (guint i = 0; i < failures->len; i++) {
        if (!factors_hold(factors, failures->pdata[i]))
            return false;
    }
    return true;
}

/* The larger part's factors, with the values that the smaller one's failures have. */
static struct factors stretched(const struct part *larger, const struct part *smaller)
{
    struct factors factors = larger->factors;

    for (guint i = 0; i < smaller->failures->len; i++) {
        const struct sample *failure = smaller->failures->pdata[i];

        for (int axis = ODD_AXIS + 1; axis < MOST_AXES; axis++) {
            if (factors.values[axis] && failure->values[axis] > 0)
                factors.values[axis] |= (guint64)1 << failure->values[axis];
        }
    }
    return factors;
}

/* An experiment tries one other value of an axis, and misses the axis if that fails too. Then the
 * smaller part's own cells bear out what was shown for the larger. */
static bool lacks_a_factor(const struct evidence *evidence, const struct part *larger,
                           const struct part *smaller)
{
    const struct factors factors = stretched(larger, smaller);

    return larger->cluster == smaller->cluster && smaller->is_explained &&
           factors_are_among(&smaller->factors, &factors) &&
           !factors_are_among(&factors, &smaller->factors) &&
           all_meet(&factors, smaller->failures) &&
           may_share_cause(&smaller->factors, larger->failures->pdata[0],
                           smaller->failures->pdata[0]) &&
           factors_doubt(evidence, &factors, smaller->failures) + DOUBT_MARGIN <
               factors_doubt(evidence, &smaller->factors, smaller->failures) &&
           factors_doubt(evidence, &factors, larger->failures) <=
               factors_doubt(evidence, &larger->factors, larger->failures) + DOUBT_MARGIN;
}

/* The axes of the part that depends on fewer, with the values of both. */
static struct factors joint_factors(const struct part *larger, const struct part *smaller)
{
    if (!smaller->is_explained)
        return larger->factors;

    const bool larger_leads = factors_are_among(&larger->factors, &smaller->factors);
    const struct factors *other = larger_leads ? &smaller->factors : &larger->factors;
    struct factors joint = larger_leads ? larger->factors : smaller->factors;

    joint.needs_size &= other->needs_size;
    for (int axis = 0; axis <= EITHER_AXIS; axis++)
        joint.values[axis] |= joint.values[axis] ? other->values[axis] : 0;
    return joint;
}

/* A random layout may be any other, so the cells that passed with one tell nothing here. */
static bool differ_in_layouts_alone(const struct evidence *evidence, const struct part *larger,
                                    const struct part *smaller)
{
    const struct sample *one = larger->failures->pdata[0], *other = smaller->failures->pdata[0];
    guint layout = 0;

    if (!g_ptr_array_find_with_equal_func(evidence->axes, "layout", g_str_equal, &layout) ||
        !larger->factors.values[layout] || id_is_drawn(one->id) == id_is_drawn(other->id))
        return false;
    for (guint axis = 0; axis <= EITHER_AXIS; axis++) {
        if (axis != layout && larger->factors.values[axis] != smaller->factors.values[axis])
            return false;
    }
    return parts_share_tests(larger, smaller);
}

/* Two explained parts. The cells that passed must not speak against their joint factors. */
static bool share_factors(const struct evidence *evidence, const struct part *larger,
                          const struct part *smaller)
{
    const struct factors joint = joint_factors(larger, smaller);
    const struct factors common = factors_in_common(&larger->factors, &smaller->factors);

    if (!factors_are_among(&joint, &larger->factors) ||
        !factors_are_among(&joint, &smaller->factors) ||
        !may_share_cause(&common, larger->failures->pdata[0], smaller->failures->pdata[0]) ||
        !all_meet(&joint, larger->failures) || !all_meet(&joint, smaller->failures))
        return false;
    if (differ_in_layouts_alone(evidence, larger, smaller))
        return true;

    const double doubt = factors_doubt(evidence, &larger->factors, larger->failures);
    const double other_doubt = factors_doubt(evidence, &smaller->factors, smaller->failures);
    if (symptom_is_wrong_data(&larger->cluster->symptom) && other_doubt > doubt + UNLIKE_DOUBTS)
        return false;
    return factors_doubt(evidence, &joint, larger->failures) <= doubt + DOUBT_MARGIN &&
           factors_doubt(evidence, &joint, smaller->failures) <=
               MAX(doubt, other_doubt) + DOUBT_MARGIN;
}

static bool are_kin(const struct evidence *evidence, const struct part *larger,
                    const struct part *smaller)
{
    const struct symptom *one = &larger->cluster->symptom, *other = &smaller->cluster->symptom;

    if ((larger->is_scattered || smaller->is_scattered) && !share_field(larger, smaller))
        return false;
    if (!smaller->is_explained)
        return all_meet(&larger->factors, smaller->failures) &&
               look_alike(evidence, larger, smaller);
    if (!larger->is_explained)
        return false;
    if (larger->cluster != smaller->cluster &&
        (larger->cluster->status != smaller->cluster->status ||
         !symptoms_are_of_a_kind(one, other) ||
         !(symptoms_share_component(one, other) || parts_share_tests(larger, smaller))))
        return false;
    return share_factors(evidence, larger, smaller) || lacks_a_factor(evidence, larger, smaller);
}

/* Kin to whom the very same axes matter. */
static bool are_twins(const struct evidence *evidence, const struct part *larger,
                      const struct part *smaller)
{
    return smaller->is_explained && factors_are_among(&larger->factors, &smaller->factors) &&
           factors_are_among(&smaller->factors, &larger->factors) &&
           are_kin(evidence, larger, smaller);
}

static int compare_sizes(const void *left, const void *right)
{
    const guint a = ((const struct part *)left)->failures->len,
                b = ((const struct part *)right)->failures->len;

    return (a < b) - (a > b);
}

static void join(const struct evidence *evidence, struct part *larger, const struct part *smaller)
{
    const bool is_own = larger->cluster == smaller->cluster;

    larger->factors = lacks_a_factor(evidence, larger, smaller) ? stretched(larger, smaller)
                                                                : joint_factors(larger, smaller);
    for (guint i = 0; i < smaller->failures->len; i++) {
        const bool leads = is_own && i < smaller->own;

        g_ptr_array_insert(larger->failures, leads ? (gint)larger->own++ : -1,
                           smaller->failures->pdata[i]);
    }
    larger->symptoms += smaller->symptoms + !is_own;
}

typedef bool relation(const struct evidence *, const struct part *larger,
                      const struct part *smaller);

static void join_all(const struct evidence *evidence, GArray *parts, relation *are_related)
{
    g_array_sort(parts, compare_sizes);
    for (guint later = 1; later < parts->len;) {
        const struct part *smaller = &g_array_index(parts, struct part, later);
        guint earlier = 0;

        while (earlier < later &&
               !are_related(evidence, &g_array_index(parts, struct part, earlier), smaller))
            earlier++;
        if (earlier == later) {
            later++;
        } else {
            join(evidence, &g_array_index(parts, struct part, earlier), smaller);
            g_array_remove_index(parts, later);
        }
    }
}

/* `factors` are null if no experiment explains the failures. */
static void add_part(GArray *parts, const GPtrArray *failures, const struct factors *factors)
{
    struct part part = { ((struct sample *)failures->pdata[0])->cluster, g_ptr_array_new(),
                         failures->len, .is_explained = factors != NULL };

    if (factors)
        part.factors = *factors;
    for (guint i = 0; i < failures->len; i++)
        g_ptr_array_add(part.failures, failures->pdata[i]);
    g_array_append_val(parts, part);
}

static void add_unexplained(GArray *parts, const struct evidence *evidence, GPtrArray *failures)
{
    const struct sample *first = failures->pdata[0];

    if (!symptom_is_vague(&first->cluster->symptom) ||
        factors_doubt(evidence, &(struct factors){ .needs_size = false }, failures) < SCATTERED ||
        contrast_of(evidence, failures).passes < failures->len) {
        add_part(parts, failures, NULL);
        return;
    }

    g_autoptr(GPtrArray) fields = samples_by(failures, field_of);
    for (guint i = 0; i < fields->len; i++) {
        add_part(parts, fields->pdata[i], NULL);
        g_array_index(parts, struct part, parts->len - 1).is_scattered = true;
    }
}

static void add_parts(GArray *parts, const struct evidence *evidence, const struct cluster *cluster)
{
    g_auto(Causes) causes = causes_of(evidence, cluster);
    g_autoptr(GPtrArray) split = split_failures(evidence, causes.unexplained);

    for (guint i = 0; i < causes.explanations->len; i++) {
        const struct explanation *each = &g_array_index(causes.explanations, struct explanation, i);

        add_part(parts, each->failures, &each->factors);
    }
    for (guint i = 0; i < split->len; i++)
        add_unexplained(parts, evidence, split->pdata[i]);
}

GArray *parts_of(const struct evidence *evidence)
{
    GArray *parts = g_array_new(FALSE, FALSE, sizeof(struct part));

    g_array_set_clear_func(parts, part_clear);
    for (guint c = 0; c < evidence->clusters->len; c++) {
        const struct cluster *cluster = evidence->clusters->pdata[c];

        if (cluster->bug)
            add_part(parts, cluster->failures, NULL);
        else
            add_parts(parts, evidence, cluster);
    }
    /* First, or a loose condition would take failures that have an exact one elsewhere. */
    join_all(evidence, parts, are_twins);
    /* A part that has grown may share tests with more. */
    for (guint before = 0; before != parts->len;) {
        before = parts->len;
        join_all(evidence, parts, are_kin);
    }
    return parts;
}
