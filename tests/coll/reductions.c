/* The six reductions. */
#include "mtest/mtest.h"

static struct mtest_buf *my_share(struct mtest_cell *c)
{
    return mtest_input(c, mtest_share(c->rank, c->size));
}

static struct mtest_data total(const struct mtest_cell *c)
{
    return mtest_reduced(c->size - 1, c->size);
}

static struct mtest_buf *result(struct mtest_cell *c, struct mtest_buf *in, struct mtest_data data)
{
    struct mtest_buf *out = mtest_output(c, data);

    if (c->in_place)
        mtest_in_place(in, out, 0);
    return out;
}

static void reduce(struct mtest_cell *c)
{
    struct mtest_buf *in = my_share(c);
    struct mtest_buf *out = c->is_root ? result(c, in, total(c)) : mtest_recv_buffer(c);

    if (!c->is_root)
        mtest_holds(out, 1, mtest_idle());
    while (mtest_round(c))
        MTEST_COLLECTIVE(c, Reduce, Ireduce, in->ptr, out->ptr, out->count, out->type, c->op,
                         c->root, c->comm);
}

static void allreduce(struct mtest_cell *c)
{
    struct mtest_buf *in = my_share(c);
    const struct mtest_buf *out = result(c, in, total(c));

    while (mtest_round(c))
        MTEST_COLLECTIVE(c, Allreduce, Iallreduce, in->ptr, out->ptr, out->count, out->type, c->op,
                         c->comm);
}

static void scan(struct mtest_cell *c)
{
    struct mtest_buf *in = my_share(c);
    const struct mtest_buf *out = result(c, in, mtest_reduced(c->rank, c->size));

    while (mtest_round(c))
        MTEST_COLLECTIVE(c, Scan, Iscan, in->ptr, out->ptr, out->count, out->type, c->op, c->comm);
}

static void exscan(struct mtest_cell *c)
{
    struct mtest_buf *in = my_share(c);
    const struct mtest_buf *out =
        result(c, in, c->rank > 0 ? mtest_reduced(c->rank - 1, c->size) : mtest_anything());

    while (mtest_round(c))
        MTEST_COLLECTIVE(c, Exscan, Iexscan, in->ptr, out->ptr, out->count, out->type, c->op,
                         c->comm);
}

/* Each rank's share has a block for every rank, which gets that block of the total. */
static struct mtest_buf *scatter_total(struct mtest_cell *c, struct mtest_buf *in)
{
    static const size_t uneven[] = { 1, 2, 0, 1 };
    struct mtest_buf *out = mtest_recv_buffer(c);
    struct mtest_data share = mtest_share(c->rank, c->size);
    struct mtest_data mine = total(c);

    for (int rank = 0; rank < c->size; rank++) {
        const size_t messages = mtest_is(c, "blocks", "uneven") ? uneven[rank % 4] : 1;

        mine.first = share.first;
        if (rank == c->rank)
            mtest_gets(out, messages, mine);
        mtest_holds(in, messages, share);
        share.first += messages;
    }
    if (c->in_place)
        mtest_in_place(in, out, 0);
    return out;
}

static void reduce_scatter(struct mtest_cell *c)
{
    struct mtest_buf *in = mtest_send_buffer(c);
    const struct mtest_buf *out = scatter_total(c, in);

    while (mtest_round(c))
        MTEST_COLLECTIVE(c, Reduce_scatter, Ireduce_scatter, in->ptr, out->ptr, in->counts,
                         out->type, c->op, c->comm);
}

static void reduce_scatter_block(struct mtest_cell *c)
{
    struct mtest_buf *in = mtest_send_buffer(c);
    const struct mtest_buf *out = scatter_total(c, in);

    while (mtest_round(c))
        MTEST_COLLECTIVE(c, Reduce_scatter_block, Ireduce_scatter_block, in->ptr, out->ptr,
                         out->count, out->type, c->op, c->comm);
}

#define AXES                                                                                       \
    (MTEST_AXIS_OP | MTEST_AXIS_IN_PLACE | MTEST_AXIS_BUFFERS | MTEST_AXIS_COMM | MTEST_AXIS_LAYOUT)
#define FORMS(call, ...)                                                                           \
    { .name = "coll/" #call, .run = (call), __VA_ARGS__ },                                         \
    {                                                                                              \
        .name = "coll/i" #call, .run = (call), .form = MTEST_NONBLOCKING, __VA_ARGS__              \
    }

int main(int argc, char **argv)
{
    static const char *const block_sizes[] = { "even", "uneven", NULL };
    static const struct dtp_axis blocks[] = { { .name = "blocks", .values = block_sizes }, { 0 } };
    static const struct mtest tests[] = {
        FORMS(reduce, .axes = AXES | MTEST_AXIS_ROOT),
        FORMS(allreduce, .axes = AXES),
        FORMS(reduce_scatter, .axes = AXES, .own_axes = blocks),
        FORMS(reduce_scatter_block, .axes = AXES),
        FORMS(scan, .axes = AXES),
        FORMS(exscan, .axes = AXES),
        { 0 },
    };

    return mtest_main(argc, argv, tests);
}
