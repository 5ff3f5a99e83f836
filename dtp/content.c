/* An array is made in pieces that begin at fixed offsets, so its bytes do not depend on how a
 * caller splits it. A piece is small enough to stay in the first-level cache. */
#include "dtp/content.h"

#include <assert.h>
#include <string.h>

#include "dtp/block.h"
#include "dtp/masks.h"
#include "dtp/reduction.h"
#include "dtp/user_op.h"

enum { LONGEST_PIECE = DTP_LONGEST_BATCH };

struct tally {
    size_t wrong;
    size_t first; /* indices in the whole array */
    size_t last;
};

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

static bool is_predefined_reduction(const struct dtp_content *content)
{
    return content->source != DTP_STREAM && content->op != DTP_USER;
}

static size_t piece_size(const struct dtp_content *content)
{
    assert(content->source == DTP_STREAM || dtp_op_allows(content->op, content->type));
    assert(content->source == DTP_STREAM || (0 <= content->rank && content->rank < content->ranks));
    return is_predefined_reduction(content) ? DTP_BATCH * content->type->extent : DTP_BLOCK;
}

static void make_stream(const struct dtp_content *content, size_t block, uint8_t *out)
{
    const struct dtp_masks masks =
        dtp_masks_at(content->type, content->external32, block * DTP_BLOCK);

    dtp_block_masked_noise(content->key, block, masks.keep, masks.force, out);
}

/* Each prefix's result is a stream, and a share is the step from one to the next. */
static void make_user_reduction(const struct dtp_content *content, size_t block, uint8_t *out)
{
    const struct dtp_masks masks = dtp_masks_at(content->type, false, block * DTP_BLOCK);
    const uint64_t rank = (uint64_t)content->rank;
    _Alignas(64) uint8_t before[DTP_BLOCK];

    dtp_block_masked_noise(dtp_mix(content->key, rank), block, masks.keep, masks.force, out);
    if (content->source == DTP_SHARE && rank > 0) {
        dtp_block_masked_noise(dtp_mix(content->key, rank - 1), block, masks.keep, masks.force,
                               before);
        dtp_user_op_divide(&masks, before, out);
    }
}

static void make_piece(const struct dtp_content *content, size_t number, size_t size, uint8_t *out)
{
    if (is_predefined_reduction(content))
        dtp_reduction_batch(content, number, out);
    else if (content->source == DTP_STREAM)
        make_stream(content, number, out);
    else
        make_user_reduction(content, number, out);
    if (content->complement)
        dtp_block_invert(out, size);
}

void dtp_generate(const struct dtp_content *content, size_t first, size_t count, void *elements)
{
    const size_t size = piece_size(content);
    const size_t start = first * content->type->extent;
    size_t left = count * content->type->extent;
    uint8_t *out = elements;
    _Alignas(64) uint8_t piece[LONGEST_PIECE];

    for (size_t number = start / size, skip = start % size; left > 0; number++, skip = 0) {
        const size_t length = least(size - skip, left);

        make_piece(content, number, size, length == size ? out : piece);
        if (length < size)
            memcpy(out, piece + skip, length);
        out += length;
        left -= length;
    }
}

/* Compares `size` bytes that lie at `offset` in the whole array. */
static void compare(const struct dtp_type *type, size_t offset, const uint8_t *expected,
                    const uint8_t *found, size_t size, struct tally *tally)
{
    const uint8_t *significant = dtp_masks_at(type, false, offset).significant;

    if (!dtp_block_differs(expected, found, significant, size))
        return;
    for (size_t at = 0; at < size; at++) {
        if (((expected[at] ^ found[at]) & significant[at]) == 0)
            continue;
        const size_t index = (offset + at) / type->extent;

        if (tally->wrong == 0)
            tally->first = index;
        /* An element may lie across two blocks. */
        if (tally->wrong == 0 || index != tally->last)
            tally->wrong++;
        tally->last = index;
        at = (index + 1) * type->extent - offset - 1;
    }
}

size_t dtp_count_wrong(const struct dtp_content *content, size_t first, size_t count,
                       const void *elements, size_t *first_bad)
{
    const struct dtp_type *type = content->type;
    const size_t size = piece_size(content);
    const size_t start = first * type->extent;
    const size_t total = count ? (count - 1) * type->extent + type->true_extent : 0;
    struct tally tally = { 0 };
    size_t done = 0;
    _Alignas(64) uint8_t piece[LONGEST_PIECE];

    for (size_t number = start / size, at = start % size; done < total; number++, at = 0) {
        make_piece(content, number, size, piece);
        while (at < size && done < total) {
            const size_t length = least(least(size - at, total - done), DTP_BLOCK);

            compare(type, start + done, piece + at, (const uint8_t *)elements + done, length,
                    &tally);
            at += length;
            done += length;
        }
    }
    if (tally.wrong > 0 && first_bad)
        *first_bad = tally.first - first;
    return tally.wrong;
}
