/* Where the elements of one message lie, relative to the address that MPI is given. */
#ifndef DTP_LAYOUT_H
#define DTP_LAYOUT_H

#include "dtp/content.h"

/* A message is `repeat` items of one datatype, `extent` bytes apart. */
struct dtp_layout {
    const struct dtp_type *base;
    size_t count; /* base elements in the message */
    size_t repeat;
    ptrdiff_t extent;
    ptrdiff_t low; /* the message touches no byte outside [low, high) */
    ptrdiff_t high;
};

void dtp_layout_contiguous(struct dtp_layout *layout, const struct dtp_type *base, size_t count);

/* The offset of an element, counted in type-map order. */
ptrdiff_t dtp_layout_offset(const struct dtp_layout *layout, size_t element);

/* As dtp_generate and dtp_count_wrong, for the message at `origin`. */
void dtp_layout_fill(const struct dtp_layout *layout, const struct dtp_content *content,
                     size_t first, void *origin);
size_t dtp_layout_count_wrong(const struct dtp_layout *layout, const struct dtp_content *content,
                              size_t first, const void *origin, size_t *first_bad);

#endif
