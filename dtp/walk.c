#include "dtp/walk.h"

#include <string.h>

#define ALWAYS_INLINE static inline __attribute__((always_inline))

/* A multiple of the blocks in which contents are made, for the common extents. */
enum { PIECE_BYTES = 16384 };
enum { SHORT_TABLE = 4 };

struct cursor {
    size_t extent;
    size_t width; /* the bytes of an element that are moved */
    dtp_producer *produce;
    dtp_consumer *consume;
    void *context;
    bool scatters;

    size_t first; /* the element that the piece starts with */
    size_t length;
    size_t total;
    unsigned char *piece;
    unsigned char *at;
    size_t room; /* elements from `at` to the piece's end; 0 once the walk is over */
};

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

static void start_piece(struct cursor *c)
{
    c->first += c->length;
    c->length = c->room = least(PIECE_BYTES / c->extent, c->total - c->first);
    c->at = c->piece;
    if (c->produce && c->length > 0)
        c->produce(c->context, c->first, c->length, c->piece);
}

static void advance(struct cursor *c, size_t elements)
{
    c->at += elements * c->extent;
    c->room -= elements;
    if (c->room > 0)
        return;
    if (c->consume)
        c->consume(c->context, c->first, c->length, c->piece);
    start_piece(c);
}

/* What one call of a copy loop covers: `length` elements of each of `times` items. */
struct batch {
    unsigned char *origin;
    size_t times;
    ptrdiff_t stride;
    const ptrdiff_t *table; /* null for a run */
    size_t length;
};

ALWAYS_INLINE void move(unsigned char *place, unsigned char *array, size_t bytes, bool scatters)
{
    memcpy(scatters ? place : array, scatters ? array : place, bytes);
}

ALWAYS_INLINE void move_listed(const struct batch *batch, unsigned char *array, size_t extent,
                               size_t width, bool scatters)
{
    const struct batch b = *batch;

    /* A short table would make the inner loop short, so its columns are moved one by one. */
    if (b.length <= SHORT_TABLE && b.length <= b.times) {
        for (size_t i = 0; i < b.length; i++) {
            unsigned char *first = b.origin + b.table[i];

#pragma GCC unroll 8
            for (size_t item = 0; item < b.times; item++)
                move(first + (ptrdiff_t)item * b.stride, array + (item * b.length + i) * extent,
                     width, scatters);
        }
        return;
    }
    for (size_t item = 0; item < b.times; item++) {
        unsigned char *origin = b.origin + (ptrdiff_t)item * b.stride;

#pragma GCC unroll 8
        for (size_t i = 0; i < b.length; i++, array += extent)
            move(origin + b.table[i], array, width, scatters);
    }
}

/* Constant arguments give each common width a loop of plain loads and stores. */
ALWAYS_INLINE void move_by_width(const struct cursor *c, const struct batch *batch, bool scatters)
{
    const size_t width = c->width == c->extent ? c->width : 0;

    if (width == 1)
        move_listed(batch, c->at, 1, 1, scatters);
    else if (width == 2)
        move_listed(batch, c->at, 2, 2, scatters);
    else if (width == 4)
        move_listed(batch, c->at, 4, 4, scatters);
    else if (width == 8)
        move_listed(batch, c->at, 8, 8, scatters);
    else if (width == 16)
        move_listed(batch, c->at, 16, 16, scatters);
    else
        move_listed(batch, c->at, c->extent, c->width, scatters);
}

static void move_batch(struct cursor *c, const struct batch *batch)
{
    if (!batch->table) {
        for (size_t item = 0; item < batch->times; item++)
            move(batch->origin + (ptrdiff_t)item * batch->stride,
                 c->at + item * batch->length * c->extent,
                 (batch->length - 1) * c->extent + c->width, c->scatters);
    } else if (c->scatters) {
        move_by_width(c, batch, true);
    } else {
        move_by_width(c, batch, false);
    }
    advance(c, batch->times * batch->length);
}

/* Cuts the batch where pieces end. */
static void move_all(struct cursor *c, struct batch rest)
{
    while (rest.times > 0 && c->room > 0) {
        struct batch part = rest;

        part.times = least(rest.times, c->room / rest.length);
        if (part.times > 0) {
            move_batch(c, &part);
        } else {
            part.times = 1;
            for (size_t done = 0; done < rest.length && c->room > 0; done += part.length) {
                part.length = least(c->room, rest.length - done);
                part.table = rest.table ? rest.table + done : NULL;
                part.origin = rest.table ? rest.origin : rest.origin + done * c->extent;
                move_batch(c, &part);
            }
        }
        rest.times -= part.times;
        if (rest.times > 0)
            rest.origin += (ptrdiff_t)part.times * rest.stride;
    }
}

static void walk(struct cursor *c, unsigned char *origin, const struct dtp_part *part)
{
    const struct dtp_node *node = part->node;
    const ptrdiff_t extent = c->extent;
    const ptrdiff_t stride = part->stride * extent;

    if (part->times == 0)
        return;
    origin += part->offset * extent;
    if (node->dense && part->stride == (ptrdiff_t)node->elements) {
        move_all(c, (struct batch){ origin + node->low * extent, 1, 0, NULL,
                                    part->times * node->elements });
    } else if (node->table || node->dense) {
        move_all(c, (struct batch){ node->table ? origin : origin + node->low * extent, part->times,
                                    stride, node->table, node->elements });
    } else {
        for (size_t item = 0; item < part->times && c->room > 0; item++) {
            for (size_t i = 0; i < node->part_count; i++)
                walk(c, origin + (ptrdiff_t)item * stride, &node->parts[i]);
        }
    }
}

static void walk_message(struct cursor *c, const struct dtp_layout *layout, const void *origin)
{
    walk(c, (unsigned char *)origin,
         &(struct dtp_part){ 0, layout->repeat, layout->root->extent, layout->root });
}

static void walk_in_pieces(struct cursor c, const struct dtp_layout *layout, const void *origin)
{
    _Alignas(64) unsigned char piece[PIECE_BYTES];

    c.extent = c.width = layout->base->extent;
    c.piece = piece;
    start_piece(&c);
    walk_message(&c, layout, origin);
}

void dtp_scatter(const struct dtp_layout *layout, size_t count, void *origin, dtp_producer *produce,
                 void *context)
{
    if (layout->dense)
        produce(context, 0, count, (unsigned char *)origin + layout->low);
    else
        walk_in_pieces(
            (struct cursor){
                .produce = produce, .context = context, .scatters = true, .total = count },
            layout, origin);
}

void dtp_gather(const struct dtp_layout *layout, size_t count, const void *origin,
                dtp_consumer *consume, void *context)
{
    if (layout->dense)
        consume(context, 0, count, (const unsigned char *)origin + layout->low);
    else
        walk_in_pieces((struct cursor){ .consume = consume, .context = context, .total = count },
                       layout, origin);
}

static void walk_at_once(const struct dtp_layout *layout, const void *origin, const void *array,
                         bool scatters)
{
    struct cursor c = { .extent = layout->base->extent,
                        .width = layout->base->true_extent,
                        .scatters = scatters,
                        .length = layout->count,
                        .total = layout->count,
                        .piece = (unsigned char *)array,
                        .at = (unsigned char *)array,
                        .room = layout->count };

    walk_message(&c, layout, origin);
}

void dtp_pack(const struct dtp_layout *layout, const void *origin, void *array)
{
    walk_at_once(layout, origin, array, false);
}

void dtp_unpack(const struct dtp_layout *layout, const void *array, void *origin)
{
    walk_at_once(layout, origin, array, true);
}
