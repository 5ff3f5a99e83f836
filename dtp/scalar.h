/* One C number whose size is known only at run time, at any alignment. Private to dtp. */
#ifndef DTP_SCALAR_H
#define DTP_SCALAR_H

#include <float.h>
#include <stddef.h>
#include <stdint.h>

/* x87's long double is ten bytes and padding. PowerPC's is often the sum of two doubles. */
#define DTP_LONG_DOUBLE_IS_X87 (LDBL_MANT_DIG == 64)
#define DTP_LONG_DOUBLE_IS_TWO_DOUBLES (LDBL_MANT_DIG == 106)
#define DTP_LONG_DOUBLE_BYTES (DTP_LONG_DOUBLE_IS_X87 ? 10 : sizeof(long double))

uint64_t dtp_load_unsigned(const void *from, size_t size);
int64_t dtp_load_signed(const void *from, size_t size);
long double dtp_load_floating(const void *from, size_t size);

#endif
