#include "runner/explain/shape.h"

#include "mtest/protocol.h"

#include <string.h>

/* Each batch is one launch, unless its cells end the job. */
enum { BATCH = 16, LONGEST_CUT = 8, PLAIN_KINDS = 1 << DTP_BASE | 1 << DTP_CONTIGUOUS };

struct candidate {
    json_t *point;
    guint64 weight;
};

static void add_constructors(const struct dtp_node *node, unsigned *kinds, guint64 *weight)
{
    *kinds |= 1U << node->constructor;
    *weight += (1U << node->constructor & PLAIN_KINDS ? 100 : 10000) +
               10 * (node->part_count + node->dimension_count);
    if (node->child)
        add_constructors(node->child, kinds, weight);
    for (size_t i = 0; !node->child && i < node->part_count; i++)
        add_constructors(node->parts[i].node, kinds, weight);
}

/* How hard its datatype is to read. Replaces the shape by the choices that it really uses. */
static guint64 weigh(json_t *point)
{
    struct dtp_layout layout;
    char text[MTEST_SHAPE_MAX];
    unsigned kinds = 0;
    guint64 weight = 0;

    if (!point_layout(point, &layout))
        return G_MAXUINT64;
    add_constructors(layout.root, &kinds, &weight);
    for (size_t i = 0; i < layout.choices.count; i++)
        weight += layout.choices.values[i] > 0;
    dtp_choices_format(&layout.choices, text, sizeof text);
    set_text(point, MTEST_SHAPE_AXIS, text);
    dtp_layout_free(&layout);
    return weight;
}

static void offer(GArray *candidates, const json_t *point, const char *shape, guint64 limit)
{
    struct candidate candidate = { point_with(point, MTEST_SHAPE_AXIS, shape), 0 };
    bool is_new = (candidate.weight = weigh(candidate.point)) < limit;

    for (guint i = 0; is_new && i < candidates->len; i++)
        is_new = !json_equal(g_array_index(candidates, struct candidate, i).point, candidate.point);
    if (is_new)
        g_array_append_val(candidates, candidate);
    else
        json_decref(candidate.point);
}

/* Each run of choices is cut out, or made zero. So is each head, and each tail. */
static void offer_edits(GArray *candidates, const json_t *point, guint64 limit)
{
    const struct dtp_choices choices = dtp_choices_parse(text_of(point, MTEST_SHAPE_AXIS));
    char text[MTEST_SHAPE_MAX];

    for (size_t first = 0; first < choices.count; first++) {
        for (size_t end = first + 1; end <= choices.count; end++) {
            struct dtp_choices cut = choices, zeroed = choices;

            if (end - first > LONGEST_CUT && first > 2 && end < choices.count)
                continue;
            memmove(cut.values + first, choices.values + end,
                    (choices.count - end) * sizeof *cut.values);
            cut.count -= end - first;
            dtp_choices_format(&cut, text, sizeof text);
            offer(candidates, point, text, limit);
            memset(zeroed.values + first, 0, (end - first) * sizeof *zeroed.values);
            dtp_choices_format(&zeroed, text, sizeof text);
            offer(candidates, point, text, limit);
        }
    }
}

static int compare_weights(const void *left, const void *right)
{
    const struct candidate *a = left, *b = right;

    return (a->weight > b->weight) - (a->weight < b->weight);
}

static void candidate_clear(void *candidate)
{
    json_decref(((struct candidate *)candidate)->point);
}

/* Takes the lightest candidate that fails, and empties the array. */
static bool take_lightest(struct lab *lab, GArray *candidates, json_t **point, guint64 *weight)
{
    const guint batch = strcmp(text_of(lab->finding, "status"), "fail") == 0 ? BATCH : 1;
    bool taken = false;

    g_array_sort(candidates, compare_weights);
    for (guint i = 0; i < candidates->len && !taken && lab_has_time(lab); i++) {
        const struct candidate *candidate = &g_array_index(candidates, struct candidate, i);
        g_autoptr(json_t) points = json_array();

        for (guint j = i; i % batch == 0 && j < MIN(i + batch, candidates->len); j++)
            json_array_append(points, g_array_index(candidates, struct candidate, j).point);
        lab_run(lab, points);
        taken = lab_try(lab, candidate->point) == FAILS;
        if (taken) {
            json_decref(*point);
            *point = json_incref(candidate->point);
            *weight = candidate->weight;
        }
    }
    g_array_set_size(candidates, 0);
    return taken;
}

void shape_shrink(struct lab *lab, json_t **point)
{
    g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(struct candidate));
    guint64 weight = G_MAXUINT64;

    g_array_set_clear_func(candidates, candidate_clear);
    for (void *entry = json_object_iter(lab->shapes); entry;
         entry = json_object_iter_next(lab->shapes, entry))
        offer(candidates, *point, json_object_iter_key(entry), weight);
    while (take_lightest(lab, candidates, point, &weight))
        offer_edits(candidates, *point, weight);
}

json_t *shape_constructors(const json_t *point)
{
    struct dtp_layout layout;
    unsigned kinds = 0;
    guint64 weight = 0;

    if (!point_layout(point, &layout))
        return NULL;
    /* A backward layout's outermost constructor comes with that value of the axis. */
    add_constructors(point_is(point, "layout", "backward") ? layout.root->child : layout.root,
                     &kinds, &weight);
    dtp_layout_free(&layout);

    json_t *names = kinds & ~PLAIN_KINDS ? json_array() : NULL;
    for (int kind = 0; kind < DTP_CONSTRUCTOR_COUNT; kind++) {
        if (kinds & ~PLAIN_KINDS & 1U << kind)
            json_array_append_new(names, json_string(dtp_constructor_name(kind)));
    }
    return names;
}
