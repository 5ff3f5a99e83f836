#include "mtest/buffer.h"

#include <stdlib.h>
#include <string.h>

#include "dtp/named.h"
#include "mtest/datatypes.h"
#include "mtest/events.h"
#include "mtest/fatal.h"
#include "mtest/ops.h"
#include "mtest/world.h"

static struct mtest_buffer *volatile first_buffer;
static struct mtest_buffer *last_buffer;

struct mtest_buffer *mtest_buffers(void)
{
    return first_buffer;
}

static void free_shapes(struct mtest_buffer *buffer)
{
    MPI_Datatype base = buffer->setting->cell.base_type;

    for (size_t i = 0; i < buffer->shape_count; i++) {
        mtest_check_mpi(mtest_type_free(&buffer->shapes[i].extra, base), "MPI_Type_free");
        mtest_check_mpi(mtest_type_free(&buffer->shapes[i].type, base), "MPI_Type_free");
        dtp_layout_free(&buffer->shapes[i].layout);
    }
    buffer->shape_count = 0;
}

void mtest_buffers_forget(void)
{
    struct mtest_buffer *buffer = first_buffer;

    first_buffer = last_buffer = NULL;
    while (buffer) {
        struct mtest_buffer *next = buffer->next;

        free_shapes(buffer);
        free(buffer->shapes);
        free(buffer->slots);
        free(buffer->messages);
        free(buffer->arrays);
        free(buffer);
        buffer = next;
    }
}

static size_t seat_of(const struct mtest_buffer *buffer)
{
    if (buffer->setting->one_layout)
        return MTEST_SENDING_SIDE;
    if (buffer->shape == MTEST_SHARED_LAYOUT)
        return MTEST_RECEIVING_SIDE;
    return MTEST_SIDES * (size_t)mtest_world()->rank + buffer->side;
}

/* Cuts the seat's own out of the list. */
static struct dtp_choices choices_at(char *shapes, size_t seat)
{
    char *own = shapes;

    while (seat-- > 0) {
        char *separator = strstr(own, MTEST_SHAPE_SEPARATOR);

        own = separator ? separator + strlen(MTEST_SHAPE_SEPARATOR) : shapes;
    }
    own[strcspn(own, MTEST_SHAPE_SEPARATOR)] = '\0';
    return dtp_choices_parse(own);
}

static bool replay_layout(const struct mtest_buffer *buffer, const struct dtp_layout_rules *rules,
                          struct dtp_layout *layout)
{
    const struct mtest_cell *c = &buffer->setting->cell;
    char shape[DTP_MAX_ID];

    if (!dtp_id_value(c->id, MTEST_SHAPE_AXIS, shape))
        return false;

    const struct dtp_choices choices = choices_at(shape, seat_of(buffer));
    const bool fits =
        dtp_layout_replay(layout, c->base, buffer->count, rules, &choices) == DTP_LAYOUT_OK;

    if (!fits)
        mtest_skip("this shape is too sparse at this count");
    return fits;
}

static enum dtp_constructor named_layout(const struct mtest_setting *setting)
{
    /* A type that spans two allocations is legal only with a count of 1. */
    if (setting->address == MTEST_BOTTOM_SPLIT)
        return DTP_CONTIGUOUS;
    return dtp_named_layout(mtest_value(&setting->cell, "layout"));
}

/* An MPI may pin a whole window, and makes room for whole buffers in a reduction. Blocks with
 * layouts of their own have a hole each. */
static size_t sparse_distance(const struct mtest_setting *setting, enum mtest_shape shape)
{
    const bool is_on_host = setting->kinds[0] == GPU_HOST && setting->kinds[1] == GPU_HOST &&
                            setting->cell.result_kind == GPU_HOST;

    if (setting->layouts != MTEST_SPARSE || shape == MTEST_PLAIN || shape == MTEST_BYTES ||
        shape == MTEST_FILE_LAYOUT)
        return 0;
    return is_on_host && shape == MTEST_OWN_LAYOUT && !setting->one_layout && !setting->has_window
               ? MTEST_FAR_BYTES
               : MTEST_SPARSE_BYTES;
}

static void draw_layout(const struct mtest_buffer *buffer, struct dtp_layout *layout)
{
    const struct mtest_setting *setting = buffer->setting;
    const bool for_file = buffer->shape == MTEST_FILE_LAYOUT;
    const struct dtp_layout_rules rules = {
        .depth = DTP_DEFAULT_DEPTH,
        .direction = setting->layouts == MTEST_BACKWARD && !for_file ? DTP_BACKWARD : DTP_FORWARD,
        .ascending = for_file,
        .named = for_file ? DTP_BASE : named_layout(setting),
        .max_bytes = SIZE_MAX,
        .distance = buffer->distance,
    };
    const bool has_shape = !for_file && rules.named == DTP_BASE && rules.distance == 0;
    uint64_t key = mtest_buffer_key(buffer, dtp_mix(setting->key, buffer->shape_count));

    if (setting->one_layout || for_file || buffer->shape == MTEST_SHARED_LAYOUT)
        key = setting->key;
    if (has_shape && replay_layout(buffer, &rules, layout))
        return;

    const enum dtp_layout_status status =
        dtp_layout_draw(layout, setting->cell.base, buffer->count, &rules, key);

    if (status == DTP_LAYOUT_NO_MEMORY)
        mtest_give_up("out of host memory for a layout");
    if (status == DTP_LAYOUT_TOO_LARGE) {
        mtest_skip("this datatype is too large for its constructor");
        dtp_layout_contiguous(layout, setting->cell.base, buffer->count);
    }
    if (setting->is_named && has_shape) {
        char text[MTEST_SHAPE_MAX];

        dtp_choices_format(&layout->choices, text, sizeof text);
        mtest_event("shape", setting->cell.id, text, mtest_digits(seat_of(buffer), 10).text, NULL);
    }
}

static void add_shape(struct mtest_buffer *buffer)
{
    const struct mtest_cell *c = &buffer->setting->cell;
    const bool bytes = buffer->shape == MTEST_BYTES;
    struct mtest_typed_layout shape = { .extra = MPI_DATATYPE_NULL };

    if (bytes || (buffer->shape == MTEST_PLAIN && buffer->setting->address != MTEST_BOTTOM_SPLIT))
        dtp_layout_contiguous(&shape.layout, bytes ? dtp_type_find("MPI_BYTE") : c->base,
                              buffer->count);
    else
        draw_layout(buffer, &shape.layout);
    mtest_check_mpi(
        mtest_layout_type_create(&shape.layout, bytes ? MPI_BYTE : c->base_type, &shape.type),
        "a datatype constructor");
    buffer->shapes = mtest_resize(buffer->shapes, buffer->shape_count + 1, sizeof shape);
    buffer->shapes[buffer->shape_count++] = shape;
}

static struct mtest_buffer *new_buffer(struct mtest_cell *c, struct mtest_buf buf,
                                       enum mtest_side side, enum mtest_shape shape, size_t count)
{
    const struct mtest_setting *setting = (const struct mtest_setting *)c;
    struct mtest_buffer *buffer = mtest_resize(NULL, 1, sizeof *buffer);

    *buffer = (struct mtest_buffer){ .buf = buf,
                                     .setting = setting,
                                     .number = last_buffer ? last_buffer->number + 1 : 0,
                                     .shape = shape,
                                     .side = side,
                                     .distance = sparse_distance(setting, shape),
                                     .count = count,
                                     .calls = shape == MTEST_BYTES ? 1 : c->calls };
    add_shape(buffer);
    if (buffer->shapes[0].layout.root != dtp_base_node())
        dtp_layout_describe(&buffer->shapes[0].layout, buffer->layout_text,
                            sizeof buffer->layout_text);
    buffer->buf.type = buffer->shapes[0].type;
    buffer->buf.count = buffer->shapes[0].layout.repeat;

    if (last_buffer) {
        last_buffer->next = buffer;
    } else {
        c->op = mtest_op(setting->op, &buffer->shapes[0].layout);
        first_buffer = buffer;
    }
    last_buffer = buffer;
    return buffer;
}

struct mtest_buf *mtest_new_buffer(struct mtest_cell *c, const char *name, enum gpu_kind kind,
                                   enum mtest_shape shape, size_t count)
{
    const struct mtest_buf buf = { .name = name, .kind = kind };

    return &new_buffer(c, buf, MTEST_SENDING_SIDE, shape, count)->buf;
}

void mtest_buffer_resize(struct mtest_buffer *buffer, size_t count)
{
    free_shapes(buffer);
    buffer->count = count;
    add_shape(buffer);
}

struct mtest_buffer *mtest_buffer_add_partner(struct mtest_buffer *owner, enum gpu_kind kind,
                                              enum mtest_shape shape, size_t count)
{
    struct mtest_cell *c = (struct mtest_cell *)&owner->setting->cell;

    owner->partner =
        (struct mtest_buffer *)mtest_new_buffer(c, owner->buf.name, kind, shape, count);
    owner->partner->role = shape == MTEST_BYTES ? MTEST_CARRIER : MTEST_REST;
    owner->partner->sends = owner->sends;
    return owner->partner;
}

/* The buffer moves to the host, and the call gets a packed copy in its place. */
static void travel_packed(struct mtest_buffer *buffer)
{
    struct mtest_buf *buf = &buffer->buf;
    const MPI_Count size = mtest_pack_size(&buffer->setting->cell, buf);

    mtest_buffer_add_partner(buffer, buf->kind, MTEST_BYTES, size)->shapes[0].type = MPI_PACKED;
    *buf = (struct mtest_buf){
        .name = "unpacked", .kind = GPU_HOST, .type = MPI_PACKED, .count = size
    };
}

static enum mtest_shape shape_unless(const struct mtest_cell *c, enum mtest_layouts other_side_only,
                                     enum mtest_shape random)
{
    const enum mtest_layouts layouts = ((const struct mtest_setting *)c)->layouts;

    return layouts == MTEST_CONTIGUOUS || layouts == other_side_only ? MTEST_PLAIN : random;
}

enum mtest_shape mtest_send_shape(const struct mtest_cell *c, enum mtest_shape random)
{
    return shape_unless(c, MTEST_RANDOM_RECV, random);
}

enum mtest_shape mtest_recv_shape(const struct mtest_cell *c, enum mtest_shape random)
{
    return shape_unless(c, MTEST_RANDOM_SEND, random);
}

struct mtest_buf *mtest_send_buffer_of(struct mtest_cell *c, enum mtest_shape random)
{
    struct mtest_buffer *buffer = (struct mtest_buffer *)mtest_new_buffer(
        c, "send", c->send_kind, mtest_send_shape(c, random), c->count);

    buffer->sends = true;
    if (buffer->setting->packed == MTEST_PACKED_SEND)
        travel_packed(buffer);
    return &buffer->buf;
}

struct mtest_buf *mtest_recv_buffer_of(struct mtest_cell *c, enum mtest_shape random)
{
    const struct mtest_buf buf = { .name = "receive", .kind = c->recv_kind };
    struct mtest_buffer *buffer =
        new_buffer(c, buf, MTEST_RECEIVING_SIDE, mtest_recv_shape(c, random), c->count);

    if (buffer->setting->packed == MTEST_PACKED_RECV)
        travel_packed(buffer);
    return &buffer->buf;
}

struct mtest_buf *mtest_send_buffer(struct mtest_cell *c)
{
    return mtest_send_buffer_of(c, MTEST_OWN_LAYOUT);
}

struct mtest_buf *mtest_recv_buffer(struct mtest_cell *c)
{
    return mtest_recv_buffer_of(c, MTEST_OWN_LAYOUT);
}

static void add_block(struct mtest_buf *buf, size_t messages, struct mtest_slot slot)
{
    struct mtest_buffer *buffer = (struct mtest_buffer *)buf;

    buffer->slots = mtest_resize(buffer->slots, buffer->slot_count + messages, sizeof slot);
    slot.block = buffer->block_count++;
    if (buffer->shape == MTEST_BLOCK_LAYOUTS && slot.block > 0)
        add_shape(buffer);
    if (slot.after.what == MTEST_ANYTHING)
        slot.fate = DTP_UNDEFINED;
    for (size_t i = 0; i < messages; i++) {
        buffer->slots[buffer->slot_count++] = slot;
        slot.before.first++;
        slot.after.first++;
    }
    if (buffer->partner)
        mtest_gets(&buffer->partner->buf, messages, mtest_anything());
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

    source->in_place = true;
    send->ptr = MPI_IN_PLACE;
    if (!recv)
        return;
    while (place < target->slot_count && target->slots[place].block < block)
        place++;
    /* Reduce_scatter takes more than it gives, and leaves the rest undefined. */
    if (place + source->slot_count > target->slot_count)
        mtest_gets(recv, place + source->slot_count - target->slot_count, mtest_anything());
    for (size_t i = 0; i < source->slot_count; i++) {
        target->slots[place + i].before = source->slots[i].before;
        target->slots[place + i].starts_wrong = false;
    }
}
