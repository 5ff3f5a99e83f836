#include "runner/repro/places.h"

#include "runner/base/text.h"

struct writer {
    GString *source;
    GPtrArray *nodes; /* those that have a function, which is named after its place here */
};

static void add_node(struct writer *writer, const struct dtp_node *node, const char *index,
                     GPtrArray *terms);

static char *sum_of(const GPtrArray *terms)
{
    return terms->len > 0 ? words_join(terms, " + ") : g_strdup("0");
}

static void add_part(struct writer *writer, const struct dtp_part *part, const char *index,
                     GPtrArray *terms)
{
    const size_t each = part->node->elements;
    g_autofree char *inner =
        part->times > 1 ? g_strdup_printf("%s %% %zu", index, each) : g_strdup(index);

    if (part->offset != 0)
        words_add(terms, "%td", part->offset);
    if (part->times > 1 && each == 1)
        words_add(terms, part->stride == 1 ? "%s" : "%s * %td", index, part->stride);
    else if (part->times > 1)
        words_add(terms, "%s / %zu * %td", index, each, part->stride);
    add_node(writer, part->node, inner, terms);
}

static void define_blocks(struct writer *writer, const struct dtp_node *node)
{
    g_autoptr(GString) body = g_string_new(NULL);
    size_t first = 0;

    for (const struct dtp_part *part = node->parts; first < node->elements; part++) {
        const size_t end = first + part->times * part->node->elements;
        g_autofree char *index = first > 0 ? g_strdup_printf("(i - %zu)", first) : g_strdup("i");
        g_autoptr(GPtrArray) terms = words_new();

        if (end == first)
            continue;
        add_part(writer, part, index, terms);

        g_autofree char *sum = sum_of(terms);
        if (end < node->elements)
            g_string_append_printf(body, "i < %zu ? %s : ", end, sum);
        else
            g_string_append(body, sum);
        first = end;
    }
    g_ptr_array_add(writer->nodes, (void *)node);
    g_string_append_printf(writer->source, "static long blocks%u(long i) { return %s; }\n",
                           writer->nodes->len, body->str);
}

static void add_node(struct writer *writer, const struct dtp_node *node, const char *index,
                     GPtrArray *terms)
{
    guint place = 0;

    if (node->dense || node->elements == 1) {
        if (dtp_node_offset(node, 0) != 0)
            words_add(terms, "%td", dtp_node_offset(node, 0));
        if (node->elements > 1)
            words_add(terms, "%s", index);
    } else if (node->part_count == 1) {
        add_part(writer, node->parts, index, terms);
    } else {
        if (!g_ptr_array_find(writer->nodes, node, NULL))
            define_blocks(writer, node);
        g_ptr_array_find(writer->nodes, node, &place);
        words_add(terms, "blocks%u(%s)", place + 1, index);
    }
}

GPtrArray *repro_append_places(GString *source, const GPtrArray *layouts)
{
    g_autoptr(GPtrArray) nodes = g_ptr_array_new();
    struct writer writer = { source, nodes };
    GPtrArray *calls = words_new();

    for (guint i = 0; i < layouts->len; i++) {
        const struct dtp_layout *layout = layouts->pdata[i];
        const struct dtp_part items = { 0, SIZE_MAX,
                                        layout->extent / (ptrdiff_t)layout->base->extent,
                                        layout->root };
        g_autoptr(GPtrArray) terms = words_new();
        g_autofree char *name =
            layouts->len > 1 ? g_strdup_printf("place%u", i + 1) : g_strdup("place");

        add_part(&writer, &items, "i", terms);

        g_autofree char *sum = sum_of(terms);
        g_string_append_printf(source,
                               "static long %s(long i) { return (%s) * %zu; } /* of an element, by "
                               "the datatype */\n",
                               name, sum, layout->base->extent);
        words_add(calls, "%s(i)", name);
    }
    return calls;
}
