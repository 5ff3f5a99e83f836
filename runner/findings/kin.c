#include "runner/findings/kin.h"

#include "runner/findings/contrast.h"
#include "runner/findings/split.h"
#include "runner/known/condition.h"

/* So few crashes say little about where a bug lies: damage shows in many functions. */
enum { FEW = 10 };

static void part_clear(void *part)
{
    g_ptr_array_unref(((struct part *)part)->failures);
}

/* Whether at least half of the smaller part's failures are in tests of the larger. */
static bool share_tests(const struct part *larger, const struct part *smaller)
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
           (share_tests(larger, smaller) &&
            (is_loose || (is_about_memory(&first) && is_about_memory(&second))));
}

static bool are_kin(const struct evidence *evidence, const struct part *larger,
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
    return smaller->failures->len < FEW && share_tests(larger, smaller);
}

static int compare_sizes(const void *left, const void *right)
{
    const guint a = ((const struct part *)left)->failures->len,
                b = ((const struct part *)right)->failures->len;

    return (a < b) - (a > b);
}

static void join(struct part *larger, const struct part *smaller)
{
    const bool is_own = larger->cluster == smaller->cluster;

    for (guint i = 0; i < smaller->failures->len; i++) {
        const bool leads = is_own && i < smaller->own;

        g_ptr_array_insert(larger->failures, leads ? (gint)larger->own++ : -1,
                           smaller->failures->pdata[i]);
    }
    larger->symptoms += smaller->symptoms + !is_own;
}

static void join_kin(const struct evidence *evidence, GArray *parts)
{
    g_array_sort(parts, compare_sizes);
    for (guint later = 1; later < parts->len;) {
        const struct part *smaller = &g_array_index(parts, struct part, later);
        guint earlier = 0;

        while (earlier < later &&
               !are_kin(evidence, &g_array_index(parts, struct part, earlier), smaller))
            earlier++;
        if (earlier == later) {
            later++;
        } else {
            join(&g_array_index(parts, struct part, earlier), smaller);
            g_array_remove_index(parts, later);
        }
    }
}

GArray *parts_of(const struct evidence *evidence)
{
    GArray *parts = g_array_new(FALSE, FALSE, sizeof(struct part));

    g_array_set_clear_func(parts, part_clear);
    for (guint c = 0; c < evidence->clusters->len; c++) {
        const struct cluster *cluster = evidence->clusters->pdata[c];
        g_autoptr(GPtrArray) split =
            cluster->bug ? g_ptr_array_new() : split_failures(evidence, cluster->failures);

        if (cluster->bug)
            g_ptr_array_add(split, cluster->failures);
        for (guint i = 0; i < split->len; i++) {
            GPtrArray *failures = split->pdata[i];
            const struct part part = { cluster, g_ptr_array_new(), failures->len, 0 };

            for (guint f = 0; f < failures->len; f++)
                g_ptr_array_add(part.failures, failures->pdata[f]);
            g_array_append_val(parts, part);
        }
    }
    /* A part that has grown may share tests with more. */
    for (guint before = 0; before != parts->len;) {
        before = parts->len;
        join_kin(evidence, parts);
    }
    return parts;
}
