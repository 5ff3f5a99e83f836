#include "mtest/buffer.h"

#include <limits.h>
#include <stdlib.h>

#include "mtest/datatypes.h"
#include "mtest/fatal.h"
#include "mtest/ops.h"
#include "mtest/world.h"

enum {
    GUARD_BYTES = 256,
    /* MPICH picks its IPC path for allocations of 1 MiB and more, whatever the message's size. */
    SLICE_BYTES_BEFORE = 768 << 10,
    SLICE_BYTES_AFTER = 320 << 10,
};

static struct mtest_buffer *volatile first_buffer;
static struct mtest_buffer *last_buffer;

struct mtest_data mtest_sent(int from, int to)
{
    return (struct mtest_data){ .what = MTEST_SENT, .from = from, .to = to };
}

struct mtest_data mtest_share(int rank, int ranks)
{
    return (struct mtest_data){ .what = MTEST_SHARE, .from = rank, .ranks = ranks };
}

struct mtest_data mtest_reduced(int last, int ranks)
{
    return (struct mtest_data){ .what = MTEST_REDUCED, .from = last, .ranks = ranks };
}

struct mtest_data mtest_idle(void)
{
    return (struct mtest_data){ .what = MTEST_IDLE };
}

struct mtest_data mtest_anything(void)
{
    return (struct mtest_data){ .what = MTEST_ANYTHING };
}

struct mtest_buffer *mtest_buffers(void)
{
    return first_buffer;
}

void mtest_buffers_forget(void)
{
    struct mtest_buffer *buffer = first_buffer;

    first_buffer = last_buffer = NULL;
    while (buffer) {
        struct mtest_buffer *next = buffer->next;

        mtest_check_mpi(mtest_type_free(&buffer->buf.type, buffer->setting->base_type),
                        "MPI_Type_free");
        dtp_layout_free(&buffer->layout);
        free(buffer->slots);
        free(buffer->messages);
        free(buffer->counts);
        free(buffer);
        buffer = next;
    }
}

static uint64_t own_key(const struct mtest_buffer *buffer, uint64_t key)
{
    return dtp_mix(dtp_mix(dtp_mix(key, MTEST_IDLE), mtest_world()->rank), buffer->number);
}

static void choose_layout(struct mtest_buffer *buffer, bool random)
{
    const struct mtest_setting *setting = buffer->setting;
    const struct mtest_cell *c = &setting->cell;
    const struct dtp_layout_rules rules = { .depth = DTP_DEFAULT_DEPTH,
                                            .direction = setting->direction,
                                            .max_bytes = SIZE_MAX };
    const uint64_t key = setting->one_layout ? setting->key : own_key(buffer, setting->key);

    if (!random)
        dtp_layout_contiguous(&buffer->layout, c->base, c->count);
    else if (dtp_layout_draw(&buffer->layout, c->base, c->count, &rules, key) != DTP_LAYOUT_OK)
        mtest_fatal("out of host memory for a layout");
    mtest_check_mpi(
        mtest_layout_type_create(&buffer->layout, setting->base_type, &buffer->buf.type),
        "a datatype constructor");
    buffer->buf.count = buffer->layout.repeat;
}

static struct mtest_buf *new_buffer(struct mtest_setting *setting, const char *name,
                                    enum gpu_kind kind, bool random)
{
    struct mtest_buffer *buffer = mtest_resize(NULL, 1, sizeof *buffer);

    *buffer = (struct mtest_buffer){ .buf = { .name = name, .kind = kind },
                                     .setting = setting,
                                     .number = last_buffer ? last_buffer->number + 1 : 0 };
    choose_layout(buffer, random);
    if (!first_buffer)
        setting->cell.op = mtest_op(setting->op, &buffer->layout);

    if (last_buffer)
        last_buffer->next = buffer;
    else
        first_buffer = buffer;
    last_buffer = buffer;
    return &buffer->buf;
}

struct mtest_buf *mtest_send_buffer(struct mtest_cell *c)
{
    struct mtest_setting *setting = (struct mtest_setting *)c;

    return new_buffer(setting, "send", setting->send_kind, setting->random_send);
}

struct mtest_buf *mtest_recv_buffer(struct mtest_cell *c)
{
    struct mtest_setting *setting = (struct mtest_setting *)c;

    return new_buffer(setting, "receive", setting->recv_kind, setting->random_recv);
}

static void add_block(struct mtest_buf *buf, size_t messages, struct mtest_slot slot)
{
    struct mtest_buffer *buffer = (struct mtest_buffer *)buf;

    buffer->slots = mtest_resize(buffer->slots, buffer->slot_count + messages, sizeof slot);
    slot.block = buffer->block_count++;
    if (slot.after.what == MTEST_ANYTHING)
        slot.fate = DTP_UNDEFINED;
    for (size_t i = 0; i < messages; i++) {
        buffer->slots[buffer->slot_count++] = slot;
        slot.before.first++;
        slot.after.first++;
    }
}

void mtest_holds(struct mtest_buf *buf, size_t messages, struct mtest_data data)
{
    add_block(buf, messages,
              (struct mtest_slot){ .fate = DTP_KEPT, .before = data, .after = data });
}

void mtest_gets(struct mtest_buf *buf, size_t messages, struct mtest_data data)
{
    add_block(buf, messages,
              (struct mtest_slot){ .fate = DTP_WRITTEN, .starts_wrong = true, .after = data });
}

void mtest_changes(struct mtest_buf *buf, size_t messages, struct mtest_data before,
                   struct mtest_data after)
{
    add_block(buf, messages,
              (struct mtest_slot){ .fate = DTP_WRITTEN, .before = before, .after = after });
}

struct mtest_buf *mtest_input(struct mtest_cell *c, struct mtest_data data)
{
    struct mtest_buf *buf = mtest_send_buffer(c);

    mtest_holds(buf, 1, data);
    return buf;
}

struct mtest_buf *mtest_output(struct mtest_cell *c, struct mtest_data data)
{
    struct mtest_buf *buf = mtest_recv_buffer(c);

    mtest_gets(buf, 1, data);
    return buf;
}

void mtest_in_place(struct mtest_buf *send, struct mtest_buf *recv, size_t block)
{
    struct mtest_buffer *source = (struct mtest_buffer *)send;
    struct mtest_buffer *target = (struct mtest_buffer *)recv;
    size_t place = 0;

    while (place < target->slot_count && target->slots[place].block < block)
        place++;
    /* Reduce_scatter takes more than it gives, and leaves the rest undefined. */
    if (place + source->slot_count > target->slot_count)
        mtest_gets(recv, place + source->slot_count - target->slot_count, mtest_anything());
    for (size_t i = 0; i < source->slot_count; i++) {
        target->slots[place + i].before = source->slots[i].before;
        target->slots[place + i].starts_wrong = false;
    }
    source->in_place = true;
    send->ptr = MPI_IN_PLACE;
}

static size_t bytes_before(const struct mtest_setting *setting)
{
    switch (setting->position) {
    case MTEST_AT_BASE:
        return 0;
    case MTEST_ON_ELEMENT:
        return GUARD_BYTES + setting->cell.base->alignment;
    case MTEST_SLICE:
        return SLICE_BYTES_BEFORE;
    case MTEST_INSIDE:
        break;
    }
    return GUARD_BYTES;
}

static bool count_blocks(struct mtest_buffer *buffer)
{
    buffer->counts = mtest_resize(buffer->counts, buffer->block_count, sizeof *buffer->counts);
    buffer->buf.counts = buffer->counts;
    for (size_t block = 0, slot = 0; block < buffer->block_count; block++) {
        size_t items = 0;

        for (; slot < buffer->slot_count && buffer->slots[slot].block == block; slot++)
            items += buffer->layout.repeat;
        if (items > INT_MAX)
            return false;
        buffer->counts[block] = (int)items;
    }
    return buffer->layout.repeat <= INT_MAX;
}

bool mtest_buffer_arrange(struct mtest_buffer *buffer)
{
    const struct mtest_setting *setting = buffer->setting;
    const struct dtp_layout *layout = &buffer->layout;
    const ptrdiff_t stride = (ptrdiff_t)layout->repeat * layout->extent;
    const struct dtp_layout whole =
        dtp_layout_repeated(layout, layout->repeat * buffer->slot_count);

    /* The pointer stays inside the allocation, even where the data starts well after it. */
    buffer->offset = bytes_before(setting) - (whole.low < 0 ? whole.low : 0);
    buffer->messages = mtest_resize(buffer->messages, buffer->slot_count, sizeof *buffer->messages);
    for (size_t i = 0; i < buffer->slot_count; i++)
        buffer->messages[i] = (struct dtp_message){ .layout = layout,
                                                    .origin = buffer->offset + i * stride,
                                                    .fate = buffer->slots[i].fate };
    buffer->image = (struct dtp_image){ .low = buffer->offset + whole.low,
                                        .high = buffer->offset + whole.high,
                                        .messages = buffer->messages,
                                        .message_count = buffer->slot_count };
    buffer->allocation = (struct mtest_allocation){
        .kind = buffer->buf.kind,
        .fresh = setting->fresh,
        .size = (whole.high > 0 ? buffer->image.high : buffer->offset) +
                (setting->position == MTEST_SLICE ? SLICE_BYTES_AFTER : GUARD_BYTES)
    };
    return count_blocks(buffer);
}

static struct dtp_run resolve(const struct mtest_buffer *buffer, struct mtest_data data,
                              uint64_t key)
{
    const struct mtest_setting *setting = buffer->setting;
    struct dtp_run run = { .content = { .type = buffer->layout.base, .source = DTP_STREAM },
                           .first = data.first * buffer->layout.count };

    key = dtp_mix(key, setting->group);
    switch (data.what) {
    case MTEST_SENT:
        run.content.key = dtp_mix(dtp_mix(dtp_mix(key, MTEST_SENT), data.from), data.to);
        break;
    case MTEST_SHARE:
    case MTEST_REDUCED:
        run.content.source = data.what == MTEST_SHARE ? DTP_SHARE : DTP_REDUCED;
        run.content.key = dtp_mix(key, data.to);
        run.content.op = setting->op;
        run.content.rank = data.from;
        run.content.ranks = data.ranks;
        break;
    case MTEST_IDLE:
    case MTEST_ANYTHING:
        run.content.key = own_key(buffer, key);
        break;
    }
    return run;
}

/* Differs between ranks and buffers, so that filler copied from elsewhere shows. It is never 0, 1
 * or 0xff, which stray writes favour. */
static unsigned char filler(const struct mtest_buffer *buffer, uint64_t key)
{
    enum { LEAST = 2, VALUES = 251, STEP_PER_RANK = 8 };

    return LEAST + (key % VALUES + mtest_world()->rank * STEP_PER_RANK + buffer->number) % VALUES;
}

void mtest_buffer_compose(struct mtest_buffer *buffer, int round)
{
    const uint64_t key = dtp_mix(buffer->setting->key, round);

    buffer->image.size = buffer->allocation.size;
    buffer->image.filler = filler(buffer, key);
    for (size_t i = 0; i < buffer->slot_count; i++) {
        const struct mtest_slot *slot = &buffer->slots[i];
        struct dtp_message *message = &buffer->messages[i];

        message->after = resolve(buffer, slot->after, key);
        message->before = slot->starts_wrong ? message->after : resolve(buffer, slot->before, key);
        message->before.content.complement = slot->starts_wrong;
    }
}
