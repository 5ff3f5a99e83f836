/* Turns whole numbers into values of a C type. Private to dtp. */
#ifndef DTP_STORE_H
#define DTP_STORE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Writes DTP_BATCH numbers of `size` bytes, `stride` bytes apart. Leaves padding alone. */
void dtp_store_batch(const uint64_t *values, bool is_floating, size_t size, size_t stride,
                     uint8_t *out);

#endif
