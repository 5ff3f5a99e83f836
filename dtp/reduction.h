/* Shares and results of the predefined ops, a batch of elements at a time. Private to dtp. */
#ifndef DTP_REDUCTION_H
#define DTP_REDUCTION_H

#include "dtp/block.h"
#include "dtp/content.h"

enum { DTP_LONGEST_BATCH = DTP_BATCH * sizeof(long double _Complex) }; /* in bytes */

/* Writes the DTP_BATCH elements from number * DTP_BATCH on. */
void dtp_reduction_batch(const struct dtp_content *content, uint64_t number, uint8_t *out);

#endif
