#include "runner/explain/shape.h"

#include "dtp/matrix.h"
#include "runner/base/text.h"
#include "runner/repro/drawn_layout.h"

#include <string.h>

/* Each batch is one launch, unless its cells end the job. */
enum { BATCH = 16, LONGEST_CUT = 8, PLAIN_KINDS = 1 << DTP_BASE | 1 << DTP_CONTIGUOUS };

struct candidate {
    struct cell_id *point;
    guint64 weight;
};

#define NO_CANDIDATE ((struct candidate){ NULL, G_MAXUINT64 })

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

/* The shortest list that deals the same to so many seats. */
static char *list_of(const GPtrArray *shapes, guint seats)
{
    g_autoptr(GPtrArray) list = words_new();

    for (guint seat = 0; seat < seats; seat++) {
        const char *shape = shapes->pdata[seat % shapes->len];

        if (list->len > 0 && g_str_equal(shape, list->pdata[seat % list->len]))
            continue;
        /* Whole ranks, so that a list stays what it is under another number of them. */
        while (list->len <= seat || (list->len > 1 && list->len % MTEST_SIDES != 0))
            words_add(list, "%s", (char *)shapes->pdata[list->len % shapes->len]);
    }
    return words_join(list, MTEST_SHAPE_SEPARATOR);
}

/* With the choices that the shapes really use, and with how hard their datatypes are to read. */
static struct candidate weigh(const struct cell_id *point, const char *list)
{
    g_autofree struct cell_id *draft = id_with(point, MTEST_SHAPE_AXIS, list);
    g_auto(Layouts) layouts = layouts_of(draft);
    g_autoptr(GPtrArray) shapes = words_new(), weighed = words_new();
    unsigned kinds = 0;
    guint64 weight = 0;

    for (guint seat = 0; seat < layouts.dealt->len; seat++) {
        const struct dtp_layout *layout = layouts.dealt->pdata[seat];
        char shape[MTEST_SHAPE_MAX];

        dtp_choices_format(&layout->choices, shape, sizeof shape);
        words_add(shapes, "%s", shape);
        if (words_have(weighed, shape))
            continue;
        words_add(weighed, "%s", shape);
        add_constructors(layout->root, &kinds, &weight);
        for (size_t i = 0; i < layout->choices.count; i++)
            weight += layout->choices.values[i] > 0;
    }
    if (shapes->len == 0)
        return NO_CANDIDATE;

    g_autofree char *used = list_of(shapes, MTEST_SIDES * id_number(point, "np"));
    g_autofree struct cell_id *plain = id_with(point, MTEST_SHAPE_AXIS, used);
    if (strlen(plain->text) >= DTP_MAX_ID)
        return NO_CANDIDATE;
    for (const char *rest = used; (rest = strstr(rest, MTEST_SHAPE_SEPARATOR)); rest++)
        weight++;
    return (struct candidate){ g_steal_pointer(&plain), weight };
}

static void offer(GArray *candidates, const struct cell_id *point, const char *shape, guint64 limit)
{
    const struct candidate candidate = weigh(point, shape);
    bool is_new = candidate.weight < limit;

    for (guint i = 0; is_new && i < candidates->len; i++)
        is_new = strcmp(g_array_index(candidates, struct candidate, i).point->text,
                        candidate.point->text) != 0;
    if (is_new)
        g_array_append_val(candidates, candidate);
    else
        g_free(candidate.point);
}

/* The edit holds for each seat with the old shape, since ranks may have to share one. */
static void offer_edit(GArray *candidates, const struct cell_id *point, const char *old,
                       const struct dtp_choices *edited, guint64 limit)
{
    g_auto(GStrv) shapes = g_strsplit(id_value(point, MTEST_SHAPE_AXIS), MTEST_SHAPE_SEPARATOR, -1);
    char text[MTEST_SHAPE_MAX];

    dtp_choices_format(edited, text, sizeof text);
    for (char **shape = shapes; *shape; shape++) {
        if (g_str_equal(*shape, old))
            replace_text(shape, text);
    }

    g_autofree char *list = g_strjoinv(MTEST_SHAPE_SEPARATOR, shapes);
    offer(candidates, point, list, limit);
}

/* Each run of choices is cut out, or made zero. So is each head, and each tail. */
static void offer_cuts(GArray *candidates, const struct cell_id *point, const char *shape,
                       guint64 limit)
{
    const struct dtp_choices choices = dtp_choices_parse(shape);

    for (size_t first = 0; first < choices.count; first++) {
        for (size_t end = first + 1; end <= choices.count; end++) {
            struct dtp_choices cut = choices, zeroed = choices;

            if (end - first > LONGEST_CUT && first > 2 && end < choices.count)
                continue;
            memmove(cut.values + first, choices.values + end,
                    (choices.count - end) * sizeof *cut.values);
            cut.count -= end - first;
            offer_edit(candidates, point, shape, &cut, limit);
            memset(zeroed.values + first, 0, (end - first) * sizeof *zeroed.values);
            offer_edit(candidates, point, shape, &zeroed, limit);
        }
    }
}

/* Each shape is cut, or gives way to another. */
static void offer_edits(GArray *candidates, const struct cell_id *point, guint64 limit)
{
    g_auto(GStrv) shapes = g_strsplit(id_value(point, MTEST_SHAPE_AXIS), MTEST_SHAPE_SEPARATOR, -1);

    for (int seat = 0; shapes[seat]; seat++) {
        if (place_among((const char *const *)shapes, shapes[seat]) < seat)
            continue;
        offer_cuts(candidates, point, shapes[seat], limit);
        for (char **other = shapes; *other; other++) {
            const struct dtp_choices choices = dtp_choices_parse(*other);

            offer_edit(candidates, point, shapes[seat], &choices, limit);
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
    g_free(((struct candidate *)candidate)->point);
}

/* Takes the lightest candidate that fails, and empties the array. */
static bool take_lightest(struct lab *lab, GArray *candidates, const struct cell_id **point,
                          guint64 *weight)
{
    const guint batch = lab->finding->status == STATUS_FAIL ? BATCH : 1;
    bool taken = false;

    g_array_sort(candidates, compare_weights);
    for (guint i = 0; i < candidates->len && !taken && lab_has_time(lab); i++) {
        const struct candidate *candidate = &g_array_index(candidates, struct candidate, i);
        const struct cell_id *tried = lab_point(lab, candidate->point->text);
        g_autoptr(GPtrArray) points = g_ptr_array_new();

        for (guint j = i; i % batch == 0 && j < MIN(i + batch, candidates->len); j++)
            g_ptr_array_add(
                points,
                (void *)lab_point(lab, g_array_index(candidates, struct candidate, j).point->text));
        lab_run(lab, points);
        taken = lab_try(lab, tried) == FAILS;
        if (taken) {
            *point = tried;
            *weight = candidate->weight;
        }
    }
    g_array_set_size(candidates, 0);
    return taken;
}

/* A seat that drew nothing gets what its side drew elsewhere, or else what the other side did. */
static const char *drawn_at(const struct lab *lab, const struct cell_id *point, guint seat)
{
    const char *shape = "";
    int best = 0;

    for (guint i = 0; i < lab->draws->len; i++) {
        const struct lab_draw *draw = lab->draws->pdata[i];
        const int fit = 1 + (draw->seat % MTEST_SIDES == seat % MTEST_SIDES) + (draw->seat == seat);

        if (draw->point == point && fit > best) {
            best = fit;
            shape = draw->shape;
        }
    }
    return shape;
}

/* What the first ranks drew, for all to use in turn. */
static char *list_drawn_by(const struct lab *lab, const struct cell_id *point, guint ranks)
{
    g_autoptr(GPtrArray) shapes = words_new();

    for (guint seat = 0; seat < MTEST_SIDES * ranks; seat++)
        words_add(shapes, "%s", drawn_at(lab, point, seat));
    return words_join(shapes, MTEST_SHAPE_SEPARATOR);
}

static void offer_lists(GArray *candidates, const struct lab *lab, const struct cell_id *point)
{
    const guint ranks[] = { 1, 2, id_number(point, "np") };

    for (size_t i = 0; i < G_N_ELEMENTS(ranks); i++) {
        g_autofree char *list = list_drawn_by(lab, point, ranks[i]);

        offer(candidates, point, list, G_MAXUINT64);
    }
}

const struct cell_id *shape_as_drawn(struct lab *lab, const struct cell_id *point)
{
    g_autofree char *list = list_drawn_by(lab, point, id_number(point, "np"));
    g_autofree struct cell_id *spelt = weigh(point, list).point;

    return spelt && *drawn_at(lab, point, 0) ? lab_point(lab, spelt->text) : point;
}

void shape_fix(struct lab *lab, const struct cell_id **point)
{
    g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(struct candidate));
    guint64 weight = G_MAXUINT64;

    if (id_has(*point, MTEST_SHAPE_AXIS))
        return;
    g_array_set_clear_func(candidates, candidate_clear);
    for (guint i = 0; i < lab->draws->len; i++) {
        const struct lab_draw *draw = lab->draws->pdata[i];

        if (draw->point == *point)
            offer(candidates, *point, draw->shape, weight);
    }
    if (take_lightest(lab, candidates, point, &weight))
        return;
    offer_lists(candidates, lab, *point);
    take_lightest(lab, candidates, point, &weight);
}

void shape_shrink(struct lab *lab, const struct cell_id **point)
{
    g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(struct candidate));

    g_array_set_clear_func(candidates, candidate_clear);
    shape_fix(lab, point);
    if (!id_has(*point, MTEST_SHAPE_AXIS))
        return;

    struct candidate own = weigh(*point, id_value(*point, MTEST_SHAPE_AXIS));
    guint64 weight = own.weight;
    candidate_clear(&own);
    do
        offer_edits(candidates, *point, weight);
    while (take_lightest(lab, candidates, point, &weight));
}

unsigned shape_constructors(const struct cell_id *point)
{
    g_auto(Layouts) layouts = layouts_of(point);
    unsigned kinds = 0;
    guint64 weight = 0;

    /* A named layout has no shape: the axis says all. */
    for (guint i = 0; id_has(point, MTEST_SHAPE_AXIS) && i < layouts.distinct->len; i++) {
        const struct dtp_node *root = ((struct dtp_layout *)layouts.distinct->pdata[i])->root;

        /* A backward layout's outermost constructor comes with that value of the axis. */
        add_constructors(id_is(point, "layout", "backward") ? root->child : root, &kinds, &weight);
    }
    return kinds & ~PLAIN_KINDS;
}

void shape_add_clause(const struct cell_id *point, GPtrArray *condition)
{
    const unsigned kinds = shape_constructors(point);
    GPtrArray *names = kinds ? condition_add(condition, FACT_CONSTRUCTOR) : NULL;

    for (int kind = 0; kind < DTP_CONSTRUCTOR_COUNT; kind++) {
        if (kinds & 1U << kind)
            words_add_once(names, dtp_constructor_name(kind));
    }
}
