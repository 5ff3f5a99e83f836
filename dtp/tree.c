#include "dtp/tree.h"

#include <assert.h>
#include <stdlib.h>

const char *dtp_constructor_name(enum dtp_constructor constructor)
{
    static const char *const names[DTP_CONSTRUCTOR_COUNT] = {
        "base",          "contiguous",     "vector", "hvector",  "indexed", "hindexed",
        "indexed_block", "hindexed_block", "struct", "subarray", "darray",  "resized",
        "dup",
    };

    return names[constructor];
}

const struct dtp_node *dtp_base_node(void)
{
    static const ptrdiff_t at_zero = 0;
    static const struct dtp_node base = {
        .elements = 1, .extent = 1, .high = 1, .dense = true, .table = &at_zero
    };

    return &base;
}

static ptrdiff_t least(ptrdiff_t a, ptrdiff_t b)
{
    return a < b ? a : b;
}

static ptrdiff_t most(ptrdiff_t a, ptrdiff_t b)
{
    return a > b ? a : b;
}

static void add_part(struct dtp_node *node, const struct dtp_part *part)
{
    const struct dtp_node *inner = part->node;
    const ptrdiff_t reach = ((ptrdiff_t)part->times - 1) * part->stride;
    const ptrdiff_t lowest = part->offset + least(0, reach);
    const ptrdiff_t highest = part->offset + most(0, reach);
    const bool first = node->elements == 0;
    ptrdiff_t ub = highest + inner->lb + inner->extent;

    node->dense = inner->dense &&
                  (part->times == 1 || part->stride == (ptrdiff_t)inner->elements) &&
                  (first || (node->dense && lowest + inner->low == node->high));
    if (first) {
        node->lb = lowest + inner->lb;
        node->low = lowest + inner->low;
        node->high = highest + inner->high;
    } else {
        ub = most(ub, node->lb + node->extent);
        node->lb = least(node->lb, lowest + inner->lb);
        node->low = least(node->low, lowest + inner->low);
        node->high = most(node->high, highest + inner->high);
    }
    node->extent = ub - node->lb;
    node->elements += part->times * inner->elements;
    node->marked |= inner->marked;
}

/* Completes a copy of `model` from its parts. Bounds that the model has marked stay. */
static const struct dtp_node *build(struct dtp_tree *tree, const struct dtp_node *model,
                                    const struct dtp_part *parts, size_t count)
{
    struct dtp_node *node =
        tree->out_of_memory ? NULL : malloc(sizeof *node + count * sizeof *parts);

    if (!node) {
        tree->out_of_memory = true;
        return dtp_base_node();
    }
    *node = *model;
    node->older = tree->newest;
    tree->newest = node;
    node->parts = (struct dtp_part *)(node + 1);
    node->part_count = count;
    for (size_t i = 0; i < count; i++) {
        node->parts[i] = parts[i];
        if (model->constructor >= DTP_INDEXED && model->constructor <= DTP_STRUCT)
            node->parts[i].stride = parts[i].node->extent;
        if (parts[i].times > 0)
            add_part(node, &node->parts[i]);
    }
    if (model->marked) {
        node->lb = model->lb;
        node->extent = model->extent;
    }
    return node;
}

static const struct dtp_node *loop(struct dtp_tree *tree, size_t times, ptrdiff_t stride,
                                   const struct dtp_node *child)
{
    return build(tree, &(struct dtp_node){ .constructor = DTP_CONTIGUOUS, .child = child },
                 &(struct dtp_part){ 0, times, stride, child }, 1);
}

const struct dtp_node *dtp_contiguous(struct dtp_tree *tree, size_t count,
                                      const struct dtp_node *child)
{
    return loop(tree, count, child->extent, child);
}

const struct dtp_node *dtp_vector(struct dtp_tree *tree, enum dtp_constructor constructor,
                                  size_t count, size_t length, ptrdiff_t stride,
                                  const struct dtp_node *child)
{
    return build(tree, &(struct dtp_node){ .constructor = constructor, .child = child },
                 &(struct dtp_part){ 0, count, stride, dtp_contiguous(tree, length, child) }, 1);
}

const struct dtp_node *dtp_blocks(struct dtp_tree *tree, enum dtp_constructor constructor,
                                  const struct dtp_part *blocks, size_t count)
{
    const struct dtp_node model = { .constructor = constructor,
                                    .child = constructor == DTP_STRUCT ? NULL : blocks[0].node };

    return build(tree, &model, blocks, count);
}

const struct dtp_node *dtp_array(struct dtp_tree *tree, enum dtp_constructor constructor,
                                 const struct dtp_dimension *dimensions, size_t count,
                                 bool fortran_order, const struct dtp_node *child)
{
    struct dtp_node model = { .constructor = constructor,
                              .child = child,
                              .dimension_count = count,
                              .fortran_order = fortran_order,
                              .extent = child->extent,
                              .marked = true };
    struct dtp_part all = { .times = 1, .node = child };

    assert(count <= DTP_MAX_DIMENSIONS);
    for (size_t i = 0; i < count; i++) {
        const struct dtp_dimension *dimension = &dimensions[i];
        const size_t run = dimension->cycle > 0 ? dimension->cycle : dimension->taken;
        const size_t first = dimension->start * (constructor == DTP_DARRAY ? run : 1);

        model.dimensions[i] = *dimension;
        all.offset += (ptrdiff_t)first * model.extent;
        all.node = loop(tree, run, model.extent, all.node);
        if (run < dimension->taken)
            all.node = loop(tree, dimension->taken / run,
                            (ptrdiff_t)(run * dimension->processes) * model.extent, all.node);
        model.extent *= (ptrdiff_t)dimension->size;
    }
    return build(tree, &model, &all, 1);
}

const struct dtp_node *dtp_resized(struct dtp_tree *tree, ptrdiff_t lb, ptrdiff_t extent,
                                   const struct dtp_node *child)
{
    const struct dtp_node model = {
        .constructor = DTP_RESIZED, .child = child, .lb = lb, .extent = extent, .marked = true
    };

    return build(tree, &model, &(struct dtp_part){ .times = 1, .node = child }, 1);
}

const struct dtp_node *dtp_dup(struct dtp_tree *tree, const struct dtp_node *child)
{
    return build(tree, &(struct dtp_node){ .constructor = DTP_DUP, .child = child },
                 &(struct dtp_part){ .times = 1, .node = child }, 1);
}

void dtp_tree_free(struct dtp_tree *tree)
{
    while (tree->newest) {
        struct dtp_node *node = tree->newest;

        tree->newest = node->older;
        free((void *)node->table);
        free(node);
    }
}

ptrdiff_t dtp_node_offset(const struct dtp_node *node, size_t element)
{
    ptrdiff_t offset = 0;

    while (!node->dense) {
        const struct dtp_part *part = node->parts;

        for (; element >= part->times * part->node->elements; part++)
            element -= part->times * part->node->elements;
        node = part->node;
        offset += part->offset + (ptrdiff_t)(element / node->elements) * part->stride;
        element %= node->elements;
    }
    return offset + node->low + (ptrdiff_t)element;
}
