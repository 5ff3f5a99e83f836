#include "mtest/transfer.h"

#include <stdio.h>
#include <stdlib.h>

#include "mtest/verdict.h"

static _Thread_local unsigned char *staging;
static _Thread_local size_t staging_size;

void mtest_staging_free(void)
{
    free(staging);
    staging = NULL;
    staging_size = 0;
}

bool mtest_staging_reserve(const struct mtest_buffer *buffer)
{
    const struct mtest_allocation *allocation = &buffer->allocation;

    if (gpu_kind_cpu_can_touch(allocation->kind) || allocation->size <= staging_size)
        return true;
    mtest_staging_free();
    staging = malloc(allocation->size);
    staging_size = staging ? allocation->size : 0;
    return staging != NULL;
}

/* Where the CPU works on the buffer's bytes. Null after a failure. */
static unsigned char *host_view(const struct mtest_buffer *buffer)
{
    if (gpu_kind_cpu_can_touch(buffer->allocation.kind))
        return buffer->allocation.base;
    if (!mtest_staging_reserve(buffer))
        mtest_fail("no host memory for a copy of the %s buffer", buffer->buf.name);
    return staging;
}

static bool copy(const struct mtest_buffer *buffer, void *to, const void *from)
{
    if (to == from || gpu_copy(to, from, buffer->allocation.size) == GPU_OK)
        return true;
    mtest_fail("%s buffer (%s): cannot be copied: %s", buffer->buf.name,
               gpu_kind_name(buffer->allocation.kind), gpu_error());
    return false;
}

void mtest_buffer_fill(struct mtest_buffer *buffer, int round)
{
    unsigned char *bytes = host_view(buffer);

    mtest_buffer_compose(buffer, round);
    if (bytes) {
        dtp_image_fill(&buffer->image, bytes);
        copy(buffer, buffer->allocation.base, bytes);
    }
}

static void describe_element(const struct mtest_buffer *buffer, const struct dtp_damage *damage,
                             char *text, size_t size)
{
    const size_t block = buffer->slots[damage->message].block;
    size_t element = damage->element;
    char in_block[48] = "";

    for (size_t i = 0; i < damage->message; i++)
        element += buffer->slots[i].block == block ? buffer->count : 0;
    if (buffer->block_count > 1)
        snprintf(in_block, sizeof in_block, " of block %zu", block);
    snprintf(text, size, "%s element %zu%s: expected %s, found %s; %zu of %zu elements are wrong%s",
             dtp_region_name(damage->region), element, in_block, damage->expected, damage->found,
             damage->count, buffer->slot_count * buffer->count,
             damage->unwritten ? ", as if never written" : "");
}

static void describe_filler(const struct mtest_buffer *buffer, const struct dtp_damage *damage,
                            char *text, size_t size)
{
    const char *side =
        damage->offset < buffer->image.low ? ", before the data" : ", after the data";

    snprintf(text, size, "%s byte at offset %td%s: expected %s, found %s; %zu bytes are wrong",
             dtp_region_name(damage->region), (ptrdiff_t)(damage->offset - buffer->offset),
             damage->region == DTP_GUARD ? side : "", damage->expected, damage->found,
             damage->count);
}

void mtest_buffer_verify(const struct mtest_buffer *buffer)
{

    unsigned char *bytes = host_view(buffer);
    struct dtp_damage damage;
    const struct dtp_layout *blamed = &buffer->shapes[0].layout;
    char elements[MTEST_MESSAGE_SIZE / 2] = "";
    char filler[MTEST_MESSAGE_SIZE / 2] = "";
    char round[32] = "";
    char layout[MTEST_MESSAGE_SIZE / 2] = "";

    if (!bytes || !copy(buffer, bytes, buffer->allocation.base))
        return;
    if (!dtp_image_check_messages(&buffer->image, bytes, &damage)) {
        describe_element(buffer, &damage, elements, sizeof elements);
        blamed = buffer->messages[damage.message].layout;
    }
    if (!dtp_image_check_filler(&buffer->image, bytes, &damage))
        describe_filler(buffer, &damage, filler, sizeof filler);
    mtest_count_check(buffer->image.size);
    if (!*elements && !*filler)
        return;
    if (buffer->round > 0 || buffer->setting->cell.rounds > 1)
        snprintf(round, sizeof round, " in round %d", buffer->round);
    if (blamed->root != dtp_base_node())
        dtp_layout_describe(blamed, layout, sizeof layout);
    mtest_fail("%s buffer (%s)%s: %s%s%s%s%s", buffer->buf.name,
               gpu_kind_name(buffer->allocation.kind), round, elements,
               *elements && *filler ? "; and " : "", filler, *layout ? "; its layout is " : "",
               layout);
}

void mtest_check(const struct mtest_buf *buf)
{
    mtest_buffer_verify((const struct mtest_buffer *)buf);
}

void mtest_refill(struct mtest_buf *buf, int round)
{
    mtest_buffer_fill((struct mtest_buffer *)buf, round);
}
