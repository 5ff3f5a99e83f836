/* Every node drawn here keeps its data within its bounds, and has a positive extent. So blocks
 * that are placed an extent apart never overlap. Choice 0 is always the plainest. */
#include "dtp/draw.h"

#include <assert.h>
#include <limits.h>

enum { LARGEST_FACTOR = 64, MOST_MEMBERS = 3, RICH_IN_FACTORS = 12 };

enum order { FORWARD, REVERSED, SHUFFLED, ORDERS };

struct drawing {
    struct dtp_tree *tree;
    struct dtp_chooser *chooser;
    bool ascending;
};

static const struct dtp_node *draw_node(const struct drawing *d, size_t elements, unsigned depth);

static size_t choose(const struct drawing *d, size_t limit)
{
    return dtp_choose(d->chooser, limit);
}

static bool choose_backwards(const struct drawing *d)
{
    return !d->ascending && choose(d, 3) == 2;
}

/* A divisor up to `largest`, which is at most LARGEST_FACTOR. */
static size_t small_divisor(const struct drawing *d, size_t number, size_t largest)
{
    size_t divisors[LARGEST_FACTOR] = { 1 };
    size_t count = 1;

    for (size_t divisor = 2; divisor <= largest && divisor <= number; divisor++) {
        if (number % divisor == 0)
            divisors[count++] = divisor;
    }
    return divisors[choose(d, count)];
}

static size_t any_divisor(const struct drawing *d, size_t number)
{
    const size_t divisor = small_divisor(d, number, LARGEST_FACTOR);

    return choose(d, 2) == 1 ? number / divisor : divisor;
}

/* Room to leave beside something of this size. */
static size_t choose_gap(const struct drawing *d, size_t size)
{
    const size_t gaps[] = { 0, 1, size, 2, size / 2 + 1, size + 1, 3, size / 4 + 1 };

    return gaps[choose(d, sizeof gaps / sizeof *gaps)];
}

/* Draws a child, and sets how many of it make up `elements`. */
static const struct dtp_node *draw_child(const struct drawing *d, size_t elements, unsigned depth,
                                         size_t *items)
{
    const size_t each = depth > 0 ? any_divisor(d, elements) : 1;

    *items = elements / each;
    return draw_node(d, each, depth);
}

static const struct dtp_node *draw_vector(const struct drawing *d, enum dtp_constructor constructor,
                                          size_t items, const struct dtp_node *child)
{
    const size_t length = any_divisor(d, items);
    const ptrdiff_t unit = constructor == DTP_VECTOR ? child->extent : 1;
    const ptrdiff_t block = (ptrdiff_t)length * child->extent;
    const ptrdiff_t stride = block + (ptrdiff_t)choose_gap(d, block / unit) * unit;

    return dtp_vector(d->tree, constructor, items / length, length,
                      choose_backwards(d) ? -stride : stride, child);
}

/* Sets the blocks' offsets to multiples of `unit`; if that is not 1, all have the same node. */
static void place_blocks(const struct drawing *d, struct dtp_part *blocks, size_t count,
                         ptrdiff_t unit)
{
    const enum order order = d->ascending ? FORWARD : choose(d, ORDERS);
    const uint64_t key = choose(d, 1 << 16);
    size_t places[DTP_MOST_BLOCKS] = { 0 };
    ptrdiff_t size = 0;
    ptrdiff_t end = 0;

    assert(count > 0);
    for (size_t i = 0; i < count; i++) {
        const size_t other = order == SHUFFLED ? dtp_mix(key, i) % (i + 1) : i;

        places[i] = places[other];
        places[other] = order == REVERSED ? count - 1 - i : i;
        size += (ptrdiff_t)blocks[i].times * blocks[i].node->extent;
    }

    const size_t gap = choose_gap(d, size / unit / count);

    if (choose_backwards(d))
        end = -(size / unit / 2 + 1) * unit;
    for (size_t i = 0; i < count; i++) {
        struct dtp_part *block = &blocks[places[i]];

        end += (ptrdiff_t)(dtp_mix(~key, i) % (2 * gap + 1)) * unit;
        block->offset = unit == 1 ? end - block->node->lb : end;
        end += (ptrdiff_t)block->times * block->node->extent;
    }
}

static const struct dtp_node *draw_indexed(const struct drawing *d,
                                           enum dtp_constructor constructor, size_t items,
                                           const struct dtp_node *child)
{
    const bool even = constructor == DTP_INDEXED_BLOCK || constructor == DTP_HINDEXED_BLOCK;
    const bool in_bytes = constructor == DTP_HINDEXED || constructor == DTP_HINDEXED_BLOCK;
    const size_t count = even
                             ? small_divisor(d, items, DTP_MOST_BLOCKS)
                             : 1 + choose(d, items < DTP_MOST_BLOCKS ? items + 1 : DTP_MOST_BLOCKS);
    const uint64_t key = even ? 0 : choose(d, 1 << 16);
    struct dtp_part blocks[DTP_MOST_BLOCKS];

    for (size_t i = 0; i < count; i++) {
        const uint64_t chance = dtp_mix(key, i);
        size_t length = items / (count - i);

        /* With a key, lengths vary, and one in eight is empty. */
        if (key > 0 && i + 1 < count)
            length = chance % 8 == 0 ? 0 : (chance / 8 % (2 * length + 2)) % (items + 1);
        blocks[i] = (struct dtp_part){ .times = length, .node = child };
        items -= length;
    }
    place_blocks(d, blocks, count, in_bytes ? 1 : child->extent);
    return dtp_blocks(d->tree, constructor, blocks, count);
}

/* Members get counts that are rich in factors, so that even a prime count nests. */
static const struct dtp_node *draw_struct(const struct drawing *d, size_t elements, unsigned depth)
{
    const size_t count = 1 + choose(d, MOST_MEMBERS);
    struct dtp_part blocks[MOST_MEMBERS];
    bool any_marked = false;

    for (size_t i = 0; i < count; i++) {
        size_t share = i + 1 < count ? elements * (1 + choose(d, 7)) / 8 : elements;

        if (i + 1 < count && share > RICH_IN_FACTORS)
            share -= share % RICH_IN_FACTORS;
        blocks[i] = (struct dtp_part){ .node = dtp_base_node() };
        if (share > 0)
            blocks[i].node = draw_child(d, share, depth, &blocks[i].times);
        any_marked |= blocks[i].node->marked;
        elements -= share;
    }
    /* MPIs disagree on the bounds of a struct in which only some members have explicit ones. */
    for (size_t i = 0; i < count && any_marked; i++) {
        const struct dtp_node *node = blocks[i].node;

        if (!node->marked)
            blocks[i].node = dtp_resized(d->tree, node->lb, node->extent, node);
    }
    place_blocks(d, blocks, count, 1);
    return dtp_blocks(d->tree, DTP_STRUCT, blocks, count);
}

static void draw_dimension(const struct drawing *d, enum dtp_constructor constructor,
                           struct dtp_dimension *dimension)
{
    if (constructor == DTP_SUBARRAY) {
        const size_t spare = choose_gap(d, dimension->taken);

        dimension->size = dimension->taken + spare;
        dimension->start = spare * choose(d, 3) / 2;
        return;
    }
    dimension->processes = 1 + choose(d, 5) / 2;
    dimension->start = choose(d, dimension->processes);
    dimension->cycle = choose(d, 2) == 1 ? any_divisor(d, dimension->taken) : 0;
    dimension->size = dimension->taken * dimension->processes;
    /* The last cycle may end with this process. */
    if (dimension->cycle > 0 && choose(d, 2) == 1)
        dimension->size -= (dimension->processes - 1 - dimension->start) * dimension->cycle;
}

static const struct dtp_node *draw_array(const struct drawing *d, enum dtp_constructor constructor,
                                         size_t items, const struct dtp_node *child)
{
    const size_t count = 1 + choose(d, DTP_MAX_DIMENSIONS);
    struct dtp_dimension dimensions[DTP_MAX_DIMENSIONS];

    /* An array's bounds start at 0, wherever its items' do. */
    if (child->lb != 0)
        child =
            dtp_blocks(d->tree, DTP_HINDEXED_BLOCK,
                       &(struct dtp_part){ .offset = -child->lb, .times = 1, .node = child }, 1);
    for (size_t i = 0; i < count; i++) {
        dimensions[i] =
            (struct dtp_dimension){ .taken = i + 1 < count ? any_divisor(d, items) : items };
        items /= dimensions[i].taken;
        draw_dimension(d, constructor, &dimensions[i]);
    }
    return dtp_array(d->tree, constructor, dimensions, count, choose(d, 2) == 1, child);
}

/* A matrix read by columns: a type whose extent is smaller than its data, so that items interleave.
 */
static const struct dtp_node *draw_columns(const struct drawing *d, size_t elements, unsigned depth)
{
    size_t items = 0;
    const struct dtp_node *child = draw_child(d, elements, depth, &items);
    const size_t columns = any_divisor(d, items);
    const ptrdiff_t row = (ptrdiff_t)(columns + choose_gap(d, columns)) * child->extent;
    const struct dtp_node *column = dtp_vector(d->tree, DTP_VECTOR, items / columns, 1, row, child);

    column = dtp_resized(d->tree, child->lb, child->extent, column);
    return dtp_resized(d->tree, child->lb, (ptrdiff_t)(items / columns) * row,
                       dtp_contiguous(d->tree, columns, column));
}

static const struct dtp_node *draw_resized(const struct drawing *d, size_t elements, unsigned depth)
{
    if (!d->ascending && depth >= 2 && choose(d, 3) == 2)
        return draw_columns(d, elements, depth - 2);

    const struct dtp_node *child = draw_node(d, elements, depth);
    const ptrdiff_t span = child->high - child->low;
    const ptrdiff_t spare = choose_gap(d, span);
    const ptrdiff_t lb = child->low - spare * (ptrdiff_t)choose(d, 3) / 2;

    return dtp_resized(d->tree, d->ascending && lb < 0 ? 0 : lb, span + spare, child);
}

static const struct dtp_node *draw_node(const struct drawing *d, size_t elements, unsigned depth)
{
    enum dtp_constructor constructor = depth > 0 ? choose(d, DTP_CONSTRUCTOR_COUNT) : DTP_BASE;
    size_t items = 0;

    /* Most constructors add little to a single element. */
    if (elements == 1 && constructor != DTP_BASE && choose(d, 2) == 0)
        constructor = DTP_BASE;
    if (constructor == DTP_BASE)
        return elements == 1 ? dtp_base_node() : dtp_contiguous(d->tree, elements, dtp_base_node());
    depth--;
    if (constructor == DTP_STRUCT)
        return draw_struct(d, elements, depth);
    if (constructor == DTP_RESIZED)
        return draw_resized(d, elements, depth);
    if (constructor == DTP_DUP)
        return dtp_dup(d->tree, draw_node(d, elements, depth));

    const struct dtp_node *child = draw_child(d, elements, depth, &items);

    if (constructor == DTP_CONTIGUOUS)
        return dtp_contiguous(d->tree, items, child);
    if (constructor == DTP_VECTOR || constructor == DTP_HVECTOR)
        return draw_vector(d, constructor, items, child);
    if (constructor == DTP_SUBARRAY || constructor == DTP_DARRAY)
        return draw_array(d, constructor, items, child);
    return draw_indexed(d, constructor, items, child);
}

const struct dtp_node *dtp_draw(struct dtp_tree *tree, struct dtp_chooser *chooser, size_t elements,
                                const struct dtp_layout_rules *rules, size_t *repeat)
{
    const struct drawing d = { tree, chooser, rules->ascending };
    const unsigned depth = elements > INT_MAX ? 0 : rules->depth;
    const struct dtp_node *node =
        draw_child(&d, elements > 0 ? elements : RICH_IN_FACTORS, depth, repeat);

    if (elements == 0)
        *repeat = 0;
    /* Only outermost: the standard's bounds for a type built on such a type are of no use. */
    if (rules->direction == DTP_BACKWARD ||
        (rules->direction == DTP_EITHER_WAY && !d.ascending && depth > 0 && choose(&d, 8) == 7))
        node = dtp_resized(tree, node->lb + node->extent, -node->extent, node);
    return node;
}
