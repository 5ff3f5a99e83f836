#include "tests/datatype/external32.h"

#include <float.h>
#include <string.h>

enum { INT_BYTES = 4, LONG_DOUBLE_BYTES = 16 };

/* The format's long double is IEEE binary128. */
#if LDBL_MANT_DIG == 64
#define HAVE_BINARY128 true
typedef __float128 binary128;
#else
#define HAVE_BINARY128 (LDBL_MANT_DIG == 113)
typedef long double binary128;
#endif

static size_t scalar_size(const struct dtp_type *type)
{
    switch (type->index) {
    case DTP_INDEX_MPI_WCHAR:
        return 2;
    case DTP_INDEX_MPI_LONG:
    case DTP_INDEX_MPI_UNSIGNED_LONG:
    case DTP_INDEX_MPI_LONG_INT:
        return 4;
    case DTP_INDEX_MPI_LONG_DOUBLE:
    case DTP_INDEX_MPI_C_LONG_DOUBLE_COMPLEX:
    case DTP_INDEX_MPI_LONG_DOUBLE_INT:
        return LONG_DOUBLE_BYTES;
    default:
        return type->scalar_size;
    }
}

/* Of the imaginary part, or of a pair's int. */
static size_t second_size(const struct dtp_type *type)
{
    return type->class == DTP_COMPLEX ? scalar_size(type) : dtp_is_pair(type) ? INT_BYTES : 0;
}

size_t external32_size(const struct dtp_type *type)
{
    size_t size = 0;

    if (type->class != DTP_MIXED)
        return scalar_size(type) + second_size(type);
    for (size_t i = 0; i < type->field_count; i++)
        size += type->fields[i].count * external32_size(type->fields[i].type);
    return size;
}

bool external32_can_encode(const struct dtp_type *type)
{
    for (size_t i = 0; i < type->field_count; i++) {
        if (!external32_can_encode(type->fields[i].type))
            return false;
    }
    return type->class == DTP_MIXED || scalar_size(type) != LONG_DOUBLE_BYTES || HAVE_BINARY128;
}

/* Writes the `size` least significant bytes of a value. */
static unsigned char *put(const unsigned char *value, size_t native, size_t size,
                          unsigned char *out)
{
    binary128 wide = 0;

    if (size == LONG_DOUBLE_BYTES) {
        long double narrow = 0;

        memcpy(&narrow, value, sizeof narrow);
        wide = narrow;
        value = (const unsigned char *)&wide;
    }
    for (size_t i = 0; i < size; i++)
        *out++ = value[__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? native - size + i : size - 1 - i];
    return out;
}

unsigned char *external32_encode(const struct dtp_type *type, const unsigned char *elements,
                                 size_t count, unsigned char *out)
{
    const size_t first = type->class == DTP_MIXED ? 0 : scalar_size(type);
    const size_t second = second_size(type);

    for (size_t n = 0; n < count; n++, elements += type->extent) {
        out = put(elements, type->scalar_size, first, out);
        out = put(elements + type->second_offset, second, second, out);
        for (size_t i = 0; i < type->field_count; i++) {
            const struct dtp_field *field = &type->fields[i];

            out = external32_encode(field->type, elements + field->offset, field->count, out);
        }
    }
    return out;
}
