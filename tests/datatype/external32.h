/* The standard's portable format, worked out with no MPI call: big-endian, with no padding. */
#ifndef TESTS_DATATYPE_EXTERNAL32_H
#define TESTS_DATATYPE_EXTERNAL32_H

#include "dtp/types.h"

/* The bytes of one element. */
size_t external32_size(const struct dtp_type *type);

/* False for a type with a long double, where that is neither x87's nor binary128. */
bool external32_can_encode(const struct dtp_type *type);

/* Encodes an array of values that the format can hold. Returns the end of what it wrote. */
unsigned char *external32_encode(const struct dtp_type *type, const unsigned char *elements,
                                 size_t count, unsigned char *out);

#endif
