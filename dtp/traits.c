#include "dtp/traits.h"

const char *const *dtp_trait_names(void)
{
    static const char *names[DTP_TRAIT_COUNT + 1] = {
        [DTP_BASE] = "derived",
        [DTP_GAPS] = "gaps",
        [DTP_NEGATIVE_EXTENT] = "negative_extent",
        [DTP_NEGATIVE_STRIDE] = "negative_stride",
        [DTP_STRIDE_MINUS_ONE] = "stride_minus_one",
        [DTP_LOWER_BOUND] = "lower_bound",
        [DTP_BELOW_ZERO] = "below_zero",
        [DTP_SET_LOWER_BOUND] = "set_lower_bound",
        [DTP_LOOSE_EXTENT] = "loose_extent",
        [DTP_EMPTY_BLOCK] = "empty_block",
        [DTP_SPACED_RUNS] = "spaced_runs",
        [DTP_SHIFTED_RUN] = "shifted_run",
        [DTP_RUN_BELOW_ZERO] = "run_below_zero",
        [DTP_EMPTY_DERIVED_BLOCK] = "empty_derived_block",
        [DTP_SPLIT_LAST_RUN] = "split_last_run",
        [DTP_UNEQUAL_ITEMS] = "unequal_items",
        [DTP_ORIGIN_OUTSIDE] = "origin_outside",
    };

    for (int constructor = DTP_BASE + 1; constructor < DTP_CONSTRUCTOR_COUNT; constructor++)
        names[constructor] = dtp_constructor_name(constructor);
    return names;
}

static uint64_t bit_if(bool holds, int trait)
{
    return (uint64_t)holds << trait;
}

/* The constructors that MPI is given, and their arguments. */
static uint64_t node_traits(const struct dtp_node *node, ptrdiff_t element_bytes)
{
    const enum dtp_constructor made_by = node->constructor;
    const bool is_vector = made_by == DTP_VECTOR || made_by == DTP_HVECTOR;
    uint64_t traits = bit_if(true, made_by);

    if (made_by == DTP_BASE)
        return traits;
    traits |= bit_if(made_by == DTP_RESIZED && node->lb != 0, DTP_SET_LOWER_BOUND);
    for (size_t i = 0; i < node->part_count; i++) {
        const struct dtp_part *part = &node->parts[i];
        const bool strides = is_vector && part->times > 1;

        traits |= bit_if(part->times == 0, DTP_EMPTY_BLOCK);
        traits |= bit_if(part->times == 0 && part->node->constructor != DTP_BASE,
                         DTP_EMPTY_DERIVED_BLOCK);
        traits |= bit_if(strides && part->stride < 0, DTP_NEGATIVE_STRIDE);
        traits |= bit_if(strides && part->stride * element_bytes == -1, DTP_STRIDE_MINUS_ONE);
        if (!node->child)
            traits |= node_traits(part->node, element_bytes);
    }
    return traits | (node->child ? node_traits(node->child, element_bytes) : 0);
}

static bool splits_last_item(const struct dtp_layout *layout)
{
    enum { PIECE_BYTES = 64 << 10 };
    const size_t bytes = layout->count * layout->base->size;
    const size_t item = layout->root->elements * layout->base->size;

    return bytes > 0 && (bytes - 1) / PIECE_BYTES != (bytes - item) / PIECE_BYTES;
}

uint64_t dtp_layout_traits(const struct dtp_layout *layout)
{
    const struct dtp_node *root = layout->root;
    const bool is_spaced = root->dense && root->extent != (ptrdiff_t)root->elements;

    if (root->constructor == DTP_BASE)
        return 0;
    return node_traits(root, (ptrdiff_t)layout->base->extent) | bit_if(true, DTP_BASE) |
           bit_if(!layout->dense, DTP_GAPS) | bit_if(root->extent < 0, DTP_NEGATIVE_EXTENT) |
           bit_if(root->low != 0, DTP_LOWER_BOUND) | bit_if(root->low < 0, DTP_BELOW_ZERO) |
           bit_if(root->extent != root->high - root->low, DTP_LOOSE_EXTENT) |
           bit_if(is_spaced, DTP_SPACED_RUNS) |
           bit_if(is_spaced && splits_last_item(layout), DTP_SPLIT_LAST_RUN) |
           bit_if(layout->dense && root->low != 0, DTP_SHIFTED_RUN) |
           bit_if(layout->dense && root->low < 0, DTP_RUN_BELOW_ZERO);
}

static size_t node_pieces(const struct dtp_node *node)
{
    size_t pieces = 0;

    if (node->dense)
        return 1;
    for (const struct dtp_part *part = node->parts; part < node->parts + node->part_count; part++) {
        const bool is_one_run =
            part->node->dense && part->stride == (ptrdiff_t)part->node->elements;

        pieces += is_one_run ? part->times > 0 : part->times * node_pieces(part->node);
    }
    return pieces;
}

size_t dtp_layout_pieces(const struct dtp_layout *layout)
{
    return layout->dense ? layout->count > 0 : layout->repeat * node_pieces(layout->root);
}
