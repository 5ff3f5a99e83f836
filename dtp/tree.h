/* A nested datatype: the arguments of its MPI constructors, and the type map that we compute from
 * them. Offsets, strides and bounds count base elements. */
#ifndef DTP_TREE_H
#define DTP_TREE_H

#include <stdbool.h>
#include <stddef.h>

enum dtp_constructor {
    DTP_BASE,
    DTP_CONTIGUOUS,
    DTP_VECTOR,
    DTP_HVECTOR,
    DTP_INDEXED,
    DTP_HINDEXED,
    DTP_INDEXED_BLOCK,
    DTP_HINDEXED_BLOCK,
    DTP_STRUCT,
    DTP_SUBARRAY,
    DTP_DARRAY,
    DTP_RESIZED,
    DTP_DUP,
    DTP_CONSTRUCTOR_COUNT,
};

enum { DTP_MAX_DIMENSIONS = 3, DTP_MOST_BLOCKS = 48 };

/* `times` copies of a node, `stride` apart. */
struct dtp_part {
    ptrdiff_t offset;
    size_t times;
    ptrdiff_t stride;
    const struct dtp_node *node;
};

/* A subarray takes `taken` items from `start`. A darray gives them to process `start` of
 * `processes`, in cycles of `cycle` items, or as one block if that is 0. */
struct dtp_dimension {
    size_t size;
    size_t taken;
    size_t start;
    size_t processes;
    size_t cycle;
};

struct dtp_node {
    enum dtp_constructor constructor;
    const struct dtp_node *child; /* null for the base type and for a struct */

    /* The type map, in order. For the indexed forms and a struct these are MPI's blocks too. A
     * vector has one part: its count and stride, over a node that is one block. */
    struct dtp_part *parts;
    size_t part_count;

    struct dtp_dimension dimensions[DTP_MAX_DIMENSIONS]; /* the fastest first */
    size_t dimension_count;
    bool fortran_order;

    size_t elements;
    ptrdiff_t lb;
    ptrdiff_t extent;
    ptrdiff_t low; /* the true bounds */
    ptrdiff_t high;
    bool marked; /* has explicit bounds, which MPI lets hide those of other blocks */
    bool dense;  /* its elements are low, low + 1 and so on */

    const ptrdiff_t *table; /* of a small node: each element's offset in bytes */
    struct dtp_node *older; /* in the tree's list of all nodes */
};

struct dtp_tree {
    struct dtp_node *newest;
    bool out_of_memory; /* after that each constructor gives the base node */
};

const char *dtp_constructor_name(enum dtp_constructor constructor);

const struct dtp_node *dtp_base_node(void);
const struct dtp_node *dtp_contiguous(struct dtp_tree *tree, size_t count,
                                      const struct dtp_node *child);
const struct dtp_node *dtp_vector(struct dtp_tree *tree, enum dtp_constructor constructor,
                                  size_t count, size_t length, ptrdiff_t stride,
                                  const struct dtp_node *child);
/* The indexed forms and struct. A block's `stride` is ignored. */
const struct dtp_node *dtp_blocks(struct dtp_tree *tree, enum dtp_constructor constructor,
                                  const struct dtp_part *blocks, size_t count);
/* Subarray and darray. */
const struct dtp_node *dtp_array(struct dtp_tree *tree, enum dtp_constructor constructor,
                                 const struct dtp_dimension *dimensions, size_t count,
                                 bool fortran_order, const struct dtp_node *child);
const struct dtp_node *dtp_resized(struct dtp_tree *tree, ptrdiff_t lb, ptrdiff_t extent,
                                   const struct dtp_node *child);
const struct dtp_node *dtp_dup(struct dtp_tree *tree, const struct dtp_node *child);
void dtp_tree_free(struct dtp_tree *tree);

/* The offset of one element, counted in type-map order. */
ptrdiff_t dtp_node_offset(const struct dtp_node *node, size_t element);

#endif
