/* Facts about a drawn layout, so that a bug's condition can be as narrow as the bug. */
#ifndef DTP_TRAITS_H
#define DTP_TRAITS_H

#include "dtp/layout.h"

/* A set of traits has the bit 1 << trait. Those below DTP_GAPS are the constructors. Events carry
 * the bits, so a new trait goes last. docs/known-failures.md says what each means. */
enum dtp_trait {
    DTP_GAPS = DTP_CONSTRUCTOR_COUNT,
    DTP_NEGATIVE_EXTENT,
    DTP_NEGATIVE_STRIDE,
    DTP_STRIDE_MINUS_ONE,
    DTP_LOWER_BOUND,
    DTP_BELOW_ZERO,
    DTP_SET_LOWER_BOUND,
    DTP_LOOSE_EXTENT,
    DTP_EMPTY_BLOCK,
    DTP_SPACED_RUNS,
    DTP_SHIFTED_RUN,
    DTP_RUN_BELOW_ZERO,
    DTP_EMPTY_DERIVED_BLOCK,
    DTP_SPLIT_LAST_RUN,
    /* These are facts of a cell, which no one layout shows. */
    DTP_UNEQUAL_ITEMS,
    DTP_ORIGIN_OUTSIDE,
    DTP_TRAIT_COUNT
};

/* Indexed by trait, and ended by a null pointer. */
const char *const *dtp_trait_names(void);

/* None for a plain array. */
uint64_t dtp_layout_traits(const struct dtp_layout *layout);
/* The runs of elements in a message. Blocks that happen to touch may count as two. */
size_t dtp_layout_pieces(const struct dtp_layout *layout);

#endif
