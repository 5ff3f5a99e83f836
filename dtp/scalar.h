/* One C number whose size is known only at run time, at any alignment. Private to dtp. */
#ifndef DTP_SCALAR_H
#define DTP_SCALAR_H

#include <stddef.h>
#include <stdint.h>

uint64_t dtp_load_unsigned(const void *from, size_t size);
int64_t dtp_load_signed(const void *from, size_t size);
long double dtp_load_floating(const void *from, size_t size);

#endif
