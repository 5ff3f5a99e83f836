/* What a pool's buffers hold: each scalar is the int before it plus a stride, converted to its own
 * C type. The int wraps around. Arrays need no alignment. */
#ifndef MTEST_COMPAT_RAMP_H
#define MTEST_COMPAT_RAMP_H

#include "dtp/types.h"

struct mtest_ramp {
    const struct dtp_type *type;
    int start;
    int stride;
};

/* Both are about elements `first` and on. Padding is not compared. */
void mtest_ramp_write(const struct mtest_ramp *ramp, size_t first, size_t count, void *elements);
/* How many elements are right before the first wrong one. */
size_t mtest_ramp_match(const struct mtest_ramp *ramp, size_t first, size_t count,
                        const void *elements);

#endif
