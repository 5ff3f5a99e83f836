#include "mtest/traits_event.h"

#include <string.h>

#include "dtp/traits.h"
#include "mtest/buffer.h"
#include "mtest/events.h"
#include "mtest/fatal.h"
#include "mtest/verdict.h"
#include "mtest/world.h"

/* One MPI_BOR joins them all. Items differ in size where a bit is set in both of the last two. */
enum { SEND_TRAITS, OTHER_TRAITS, ROOT_TRAITS, PIECES, ITEM_BITS, ITEM_ZEROS, FACT_COUNT };

bool mtest_has_derived_layout(void)
{
    for (const struct mtest_buffer *buffer = mtest_buffers(); buffer; buffer = buffer->next) {
        for (size_t i = 0; i < buffer->shape_count; i++) {
            if (buffer->shapes[i].layout.root != dtp_base_node())
                return true;
        }
    }
    return false;
}

/* Whether MPI, adding a block's displacement to the pointer, leaves the allocation. */
static bool has_origin_outside(const struct mtest_buffer *buffer)
{
    for (size_t block = 0; block < buffer->block_count; block++) {
        const ptrdiff_t origin = (ptrdiff_t)buffer->offset + buffer->buf.offsets[block];

        if (origin < 0 || origin >= (ptrdiff_t)buffer->allocation.size)
            return true;
    }
    return false;
}

static void gather_own(uint64_t facts[FACT_COUNT])
{
    for (const struct mtest_buffer *buffer = mtest_buffers(); buffer; buffer = buffer->next) {
        const bool is_used = !buffer->in_place && buffer->shape != MTEST_BYTES;
        const bool is_origin = strcmp(buffer->buf.name, "origin") == 0;
        uint64_t *traits = &facts[buffer->sends || is_origin ? SEND_TRAITS : OTHER_TRAITS];

        if (is_used && has_origin_outside(buffer))
            *traits |= 1U << DTP_ORIGIN_OUTSIDE;
        for (size_t i = 0; is_used && i < buffer->shape_count; i++) {
            const struct dtp_layout *layout = &buffer->shapes[i].layout;

            *traits |= dtp_layout_traits(layout);
            facts[PIECES] |= dtp_layout_pieces(layout);
            facts[ITEM_BITS] |= layout->root->elements;
            facts[ITEM_ZEROS] |= ~(uint64_t)layout->root->elements;
        }
    }
}

static uint64_t highest_bit(uint64_t bits)
{
    while (bits & (bits - 1))
        bits &= bits - 1;
    return bits;
}

void mtest_traits_report(bool is_root)
{
    const struct mtest_world *world = mtest_world();
    uint64_t own[FACT_COUNT] = { 0 };
    uint64_t all[FACT_COUNT] = { 0 };

    gather_own(own);
    own[ROOT_TRAITS] = is_root ? own[SEND_TRAITS] : 0;
    MTEST_MUST(PMPI_Reduce(own, all, FACT_COUNT, MPI_UINT64_T, MPI_BOR, 0, world->comm));
    if (all[ITEM_BITS] & all[ITEM_ZEROS])
        all[OTHER_TRAITS] |= 1U << DTP_UNEQUAL_ITEMS;
    if (world->rank == 0)
        mtest_event("traits", mtest_current_id(), mtest_digits(all[SEND_TRAITS], 16).text,
                    mtest_digits(all[OTHER_TRAITS], 16).text,
                    mtest_digits(all[ROOT_TRAITS], 16).text,
                    mtest_digits(highest_bit(all[PIECES]), 10).text, NULL);
    /* A rank that crashed could take rank 0 down before it has spoken. */
    MTEST_MUST(PMPI_Barrier(world->comm));
}
