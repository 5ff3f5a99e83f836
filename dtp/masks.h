/* Which bits of an array of a type are free, fixed or padding. Private to dtp. */
#ifndef DTP_MASKS_H
#define DTP_MASKS_H

#include <stdbool.h>
#include <stdint.h>

#include "dtp/types.h"

/* Each repeats with the type's extent. Those for offset 0 are an extent longer than DTP_BLOCK,
 * and none is shorter than DTP_BLOCK. */
struct dtp_masks {
    const uint8_t *keep;        /* may take any value */
    const uint8_t *force;       /* set in each value that we make; the remaining bits are clear */
    const uint8_t *significant; /* not padding */
    bool all_free;
};

/* The masks for the bytes of an array from `offset` on. */
struct dtp_masks dtp_masks_at(const struct dtp_type *type, bool external32, size_t offset);

/* Makes the masks of a mixed type from its fields. Null if memory ran out. */
const struct dtp_pattern *dtp_pattern_mix(const struct dtp_type *type);

#endif
