#include "dtp/layout.h"

void dtp_layout_contiguous(struct dtp_layout *layout, const struct dtp_type *base, size_t count)
{
    *layout = (struct dtp_layout){ .base = base,
                                   .count = count,
                                   .repeat = count,
                                   .extent = base->extent,
                                   .high = count * base->extent };
}

ptrdiff_t dtp_layout_offset(const struct dtp_layout *layout, size_t element)
{
    return element * layout->base->extent;
}

void dtp_layout_fill(const struct dtp_layout *layout, const struct dtp_content *content,
                     size_t first, void *origin)
{
    dtp_generate(content, first, layout->count, origin);
}

size_t dtp_layout_count_wrong(const struct dtp_layout *layout, const struct dtp_content *content,
                              size_t first, const void *origin, size_t *first_bad)
{
    return dtp_count_wrong(content, first, layout->count, origin, first_bad);
}
