#include "dtp/masks.h"

#include <pthread.h>
#include <string.h>

#include "dtp/block.h"
#include "dtp/scalar.h"

/* A block can begin anywhere in an element, and no predefined element is longer than 64 bytes. */
enum { LENGTH = DTP_BLOCK + 64 };

struct pattern {
    _Alignas(64) uint8_t keep[LENGTH];
    uint8_t keep_external32[LENGTH];
    uint8_t force[LENGTH];
    uint8_t significant[LENGTH];
    bool all_free;
};

static struct pattern patterns[DTP_PREDEFINED_COUNT];
static pthread_once_t patterns_once = PTHREAD_ONCE_INIT;

/* Where a number of `size` bytes keeps the byte of this weight; 0 is the lowest. */
static size_t byte_of_weight(size_t weight, size_t size)
{
    return __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? weight : size - 1 - weight;
}

static void add_integer(struct pattern *pattern, size_t at, size_t size)
{
    memset(pattern->keep + at, 0xff, size);
    memset(pattern->significant + at, 0xff, size);
}

/* With one exponent bit clear and one set, a number is finite and normal. */
static void add_floating(struct pattern *pattern, size_t at, size_t size)
{
    const bool is_long = size > sizeof(double);

    if (is_long && DTP_LONG_DOUBLE_IS_TWO_DOUBLES) {
        /* The lesser double stays zero, and arithmetic may leave that zero either sign. */
        size = sizeof(double);
        memset(pattern->significant + at + size, 0xff, size);
        pattern->significant[at + size + byte_of_weight(size - 1, size)] = 0x7f;
    } else if (is_long) {
        size = DTP_LONG_DOUBLE_BYTES;
    }
    add_integer(pattern, at, size);

    const size_t top = at + byte_of_weight(size - 1, size);
    pattern->keep[top] = 0xcf;
    pattern->force[top] = 0x10;
    if (is_long && DTP_LONG_DOUBLE_IS_X87) {
        /* x87 stores the leading 1 of the significand. */
        pattern->keep[at + 7] = 0x7f;
        pattern->force[at + 7] = 0x80;
    }
}

/* Leaves an integer at the element's start only its lowest `bits`. */
static void narrow(uint8_t *keep, size_t size, size_t bits)
{
    for (size_t bit = bits; bit < 8 * size; bit++)
        keep[byte_of_weight(bit / 8, size)] &= (uint8_t) ~(1U << bit % 8);
}

/* external32 gives a long 4 bytes and a wchar_t 2. */
static size_t external32_bits(const struct dtp_type *type)
{
    switch (type->index) {
    case DTP_INDEX_MPI_LONG:
    case DTP_INDEX_MPI_LONG_INT:
        return 31;
    case DTP_INDEX_MPI_UNSIGNED_LONG:
        return 32;
    case DTP_INDEX_MPI_WCHAR:
        return 15;
    default:
        return 8 * type->scalar_size;
    }
}

static void repeat(uint8_t *mask, size_t extent)
{
    for (size_t at = extent; at < LENGTH; at++)
        mask[at] = mask[at - extent];
}

static void build_pattern(const struct dtp_type *type, struct pattern *pattern)
{
    (dtp_is_floating(type) ? add_floating : add_integer)(pattern, 0, type->scalar_size);
    if (type->class == DTP_COMPLEX)
        add_floating(pattern, type->second_offset, type->scalar_size);
    else if (dtp_is_pair(type))
        add_integer(pattern, type->second_offset, sizeof(int));
    else if (type->class == DTP_LOGICAL)
        narrow(pattern->keep, type->scalar_size, 1);
    memcpy(pattern->keep_external32, pattern->keep, type->extent);
    narrow(pattern->keep_external32, type->scalar_size, external32_bits(type));
    pattern->all_free = true;
    for (size_t at = 0; at < type->extent; at++)
        pattern->all_free &= pattern->keep[at] == 0xff;

    repeat(pattern->keep, type->extent);
    repeat(pattern->keep_external32, type->extent);
    repeat(pattern->force, type->extent);
    repeat(pattern->significant, type->extent);
}

static void build_patterns(void)
{
    for (size_t i = 0; i < DTP_PREDEFINED_COUNT; i++)
        build_pattern(dtp_types()[i], &patterns[i]);
}

struct dtp_masks dtp_masks_at(const struct dtp_type *type, bool external32, size_t offset)
{
    const struct pattern *pattern = &patterns[type->index];
    const size_t phase = offset % type->extent;

    pthread_once(&patterns_once, build_patterns);
    return (struct dtp_masks){
        .keep = (external32 ? pattern->keep_external32 : pattern->keep) + phase,
        .force = pattern->force + phase,
        .significant = pattern->significant + phase,
        .all_free = pattern->all_free && !external32,
    };
}
