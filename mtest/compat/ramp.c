#include "mtest/compat/ramp.h"

#include <stdint.h>
#include <string.h>

/* Loops of a fixed length become vector code at any level of optimisation that has it. */
enum { LANES = 64, PIECE_BYTES = 16384 };

/* One scalar of each element of an array. */
struct column {
    unsigned char *at;
    size_t step;
    size_t count;
    unsigned value;
    unsigned stride;
};

/* Each returns whether the column is right afterwards. */
typedef bool column_work(struct column column);

struct scalar {
    column_work *write;
    column_work *match;
};

/* A bool is stored as a byte, since a wrong one may be neither 0 nor 1. */
#define DEFINE_SCALAR(name, stored, converted)                                                     \
    static inline bool write_one_##name(unsigned char *at, unsigned value)                         \
    {                                                                                              \
        const stored scalar = (converted)(int)value;                                               \
                                                                                                   \
        memcpy(at, &scalar, sizeof scalar);                                                        \
        return true;                                                                               \
    }                                                                                              \
    static inline bool match_one_##name(const unsigned char *at, unsigned value)                   \
    {                                                                                              \
        stored scalar;                                                                             \
                                                                                                   \
        memcpy(&scalar, at, sizeof scalar);                                                        \
        return scalar == (converted)(int)value;                                                    \
    }                                                                                              \
    DEFINE_LOOP(write_##name, write_one_##name, sizeof(stored))                                    \
    DEFINE_LOOP(match_##name, match_one_##name, sizeof(stored))                                    \
    static const struct scalar name = { write_##name, match_##name };

#define DEFINE_LOOP(name, one, size)                                                               \
    static bool name(struct column c)                                                              \
    {                                                                                              \
        unsigned wrong = 0;                                                                        \
                                                                                                   \
        for (; c.step == (size) && c.count >= LANES; c.count -= LANES, c.at += LANES * (size)) {   \
            unsigned value = c.value;                                                              \
                                                                                                   \
            for (size_t i = 0; i < LANES; i++, value += c.stride)                                  \
                wrong |= !one(c.at + i * (size), value);                                           \
            c.value += LANES * c.stride;                                                           \
        }                                                                                          \
        for (size_t i = 0; i < c.count; i++, c.value += c.stride)                                  \
            wrong |= !one(c.at + i * c.step, c.value);                                             \
        return wrong == 0;                                                                         \
    }

DEFINE_SCALAR(truths, uint8_t, bool)
DEFINE_SCALAR(bytes, uint8_t, uint8_t)
DEFINE_SCALAR(shorts, uint16_t, uint16_t)
DEFINE_SCALAR(ints, int32_t, int32_t)
DEFINE_SCALAR(longs, int64_t, int64_t)
DEFINE_SCALAR(floats, float, float)
DEFINE_SCALAR(doubles, double, double)
DEFINE_SCALAR(long_doubles, long double, long double)

static const struct scalar *first_scalar(const struct dtp_type *type)
{
    const size_t size = type->scalar_size;

    if (type->class == DTP_LOGICAL)
        return &truths;
    if (dtp_is_floating(type))
        return size == sizeof(float) ? &floats : size == sizeof(double) ? &doubles : &long_doubles;
    return size == 1 ? &bytes : size == 2 ? &shorts : size == 4 ? &ints : &longs;
}

static size_t scalars_in(const struct dtp_type *type)
{
    size_t count = 0;

    for (size_t i = 0; i < type->field_count; i++)
        count += type->fields[i].count * scalars_in(type->fields[i].type);
    return count > 0 ? count : 1 + (type->second_offset > 0);
}

struct pass {
    struct column column; /* with the value of the next scalar */
    unsigned stride;
    bool writes;
    bool right;
};

static void visit_scalar(struct pass *pass, const struct scalar *scalar, size_t offset)
{
    struct column column = pass->column;

    column.at += offset;
    pass->right &= (pass->writes ? scalar->write : scalar->match)(column);
    pass->column.value += pass->stride;
}

static void visit(struct pass *pass, const struct dtp_type *type, size_t offset)
{
    for (size_t i = 0; i < type->field_count; i++) {
        const struct dtp_field *field = &type->fields[i];

        for (size_t j = 0; j < field->count; j++)
            visit(pass, field->type, offset + field->offset + j * field->type->extent);
    }
    if (type->field_count > 0)
        return;
    visit_scalar(pass, first_scalar(type), offset);
    if (type->second_offset > 0)
        visit_scalar(pass, dtp_is_pair(type) ? &ints : first_scalar(type),
                     offset + type->second_offset);
}

static bool work_on(const struct mtest_ramp *ramp, size_t first, size_t count, const void *elements,
                    bool writes)
{
    const unsigned per_element = (unsigned)scalars_in(ramp->type) * (unsigned)ramp->stride;
    struct pass pass = {
        .column = { (unsigned char *)elements, ramp->type->extent, count,
                    (unsigned)ramp->start + (unsigned)first * per_element, per_element },
        .stride = ramp->stride,
        .writes = writes,
        .right = true,
    };

    visit(&pass, ramp->type, 0);
    return pass.right;
}

static size_t piece_length(const struct mtest_ramp *ramp, size_t left)
{
    const size_t most = PIECE_BYTES / ramp->type->extent;

    return left < most ? left : most;
}

void mtest_ramp_write(const struct mtest_ramp *ramp, size_t first, size_t count, void *elements)
{
    const size_t extent = ramp->type->extent;

    for (size_t done = 0, length = 0; done < count; done += length) {
        unsigned char *piece = (unsigned char *)elements + done * extent;

        length = piece_length(ramp, count - done);
        if (ramp->type->size < extent)
            memset(piece, 0, length * extent);
        work_on(ramp, first + done, length, piece, true);
    }
}

size_t mtest_ramp_match(const struct mtest_ramp *ramp, size_t first, size_t count,
                        const void *elements)
{
    size_t done = 0;

    /* A wrong piece is halved until one element is left. */
    for (size_t length = piece_length(ramp, count); length > 0;) {
        const unsigned char *piece = (const unsigned char *)elements + done * ramp->type->extent;

        if (work_on(ramp, first + done, length, piece, false))
            done += length;
        else
            length /= 2;
        if (length > count - done)
            length = count - done;
    }
    return done;
}
