#include "tests/memory/traffic.h"

#include <assert.h>

#include <string.h>

const size_t traffic_counts[] = { 61, 16411, 270001, 0 };
const struct dtp_axis traffic_axes[] = { CALL_AXIS, { 0 } };

/* Not mtest_is: some tests lack the axis, or one of its values. */
static bool calls(const struct mtest_cell *c, const char *call)
{
    return strcmp(mtest_value(c, "call"), call) == 0;
}

struct traffic traffic_describe(struct mtest_cell *c)
{
    struct traffic traffic = { 0 };

    c->rounds = 3;
    if (calls(c, "allreduce")) {
        traffic.in = mtest_input(c, mtest_share(c->rank, c->size));
        traffic.out = mtest_output(c, mtest_reduced(c->size - 1, c->size));
    } else if (calls(c, "bcast")) {
        traffic.in = c->is_root ? mtest_input(c, mtest_sent(c->root, c->root)) : NULL;
        traffic.out = c->is_root ? NULL : mtest_output(c, mtest_sent(c->root, c->root));
    } else {
        traffic.in = mtest_input(c, mtest_sent(c->rank, next_rank(c)));
        traffic.out = mtest_output(c, mtest_sent(previous_rank(c), c->rank));
    }
    return traffic;
}

void traffic_move(const struct mtest_cell *c, struct traffic traffic)
{
    const struct mtest_buf *in = traffic.in ? traffic.in : traffic.out;
    const struct mtest_buf *out = traffic.out ? traffic.out : traffic.in;

    assert(in && out);
    if (calls(c, "allreduce"))
        MTEST_MPI(MPI_Allreduce(in->ptr, out->ptr, out->count, out->type, MPI_SUM, c->comm));
    else if (calls(c, "bcast"))
        MTEST_MPI(MPI_Bcast(out->ptr, out->count, out->type, c->root, c->comm));
    else
        MTEST_MPI(MPI_Sendrecv(in->ptr, in->count, in->type, next_rank(c), 0, out->ptr, out->count,
                               out->type, previous_rank(c), 0, c->comm, MPI_STATUS_IGNORE));
}

void traffic_rounds(struct mtest_cell *c, struct traffic traffic)
{
    while (mtest_round(c))
        traffic_move(c, traffic);
}

void traffic_run(struct mtest_cell *c)
{
    traffic_rounds(c, traffic_describe(c));
}

void traffic_lend(struct traffic traffic, void *memory, size_t size)
{
    if (traffic.in) {
        traffic.in->lent = memory;
        traffic.in->lent_size = size / 2;
    }
    if (traffic.out) {
        traffic.out->lent = (char *)memory + size / 2;
        traffic.out->lent_size = size / 2;
    }
}
