/* The neighbourhood collectives. No rank is another's neighbour twice, since MPI 3.1 leaves the
 * order of such blocks open. */
#include "mtest/mtest.h"

enum { EVERYONE = 0, MOST_NEIGHBORS = 4 };

struct neighbors {
    int count;
    int ranks[MOST_NEIGHBORS];
};

struct exchange {
    MPI_Comm comm;
    struct mtest_buf *in;
    struct mtest_buf *out;
    MPI_Count count; /* what an allgather sends */
};

/* A ring, or a grid whose edges have MPI_PROC_NULL for neighbours. */
static void make_cartesian(const struct mtest_cell *c, MPI_Comm *comm, struct neighbors *both)
{
    const bool ring = mtest_is(c, "topology", "ring");
    const int dimensions = ring ? 1 : 2;
    const int periodic[] = { ring && c->size > 2, 0 };
    int sizes[] = { 0, 0 };

    if (!MTEST_MPI(MPI_Dims_create(c->size, dimensions, sizes)) ||
        !MTEST_MPI(MPI_Cart_create(c->comm, dimensions, sizes, periodic, 0, comm)))
        return;
    for (int d = 0; d < dimensions; d++, both->count += 2)
        MTEST_MPI(
            MPI_Cart_shift(*comm, d, 1, &both->ranks[both->count], &both->ranks[both->count + 1]));
}

/* Edges lead to the next rank, to the rank itself and to the two before it, so degrees differ. */
static void make_graph(const struct mtest_cell *c, MPI_Comm *comm, struct neighbors *from,
                       struct neighbors *to)
{
    static const int weights[MOST_NEIGHBORS] = { 1, 1, 1, 1 };

    for (int step = 1; step > 1 - MOST_NEIGHBORS; step--) {
        if (c->rank + step >= 0 && c->rank + step < c->size)
            to->ranks[to->count++] = c->rank + step;
        if (c->rank - step >= 0 && c->rank - step < c->size)
            from->ranks[from->count++] = c->rank - step;
    }
    MTEST_MPI(MPI_Dist_graph_create_adjacent(c->comm, from->count, from->ranks, weights, to->count,
                                             to->ranks, weights, MPI_INFO_NULL, 0, comm));
}

static struct exchange begin(struct mtest_cell *c, bool to_each, enum mtest_shape random)
{
    struct exchange e = { .comm = MPI_COMM_NULL };
    struct neighbors from = { 0 };
    struct neighbors to = { 0 };

    if (mtest_is(c, "topology", "graph")) {
        make_graph(c, &e.comm, &from, &to);
    } else {
        make_cartesian(c, &e.comm, &from);
        to = from;
    }
    e.in = mtest_send_buffer_of(c, random);
    e.out = mtest_new_buffer(c, "receive", c->recv_kind, mtest_recv_shape(c, random), c->count);
    e.count = mtest_messages(c, c->rank, EVERYONE) * e.in->count;
    for (int i = 0; i < (to_each ? to.count : 1); i++) {
        const int peer = to_each ? to.ranks[i] : EVERYONE;

        if (peer == MPI_PROC_NULL)
            mtest_holds(e.in, 1, mtest_idle());
        else
            mtest_holds(e.in, mtest_messages(c, c->rank, peer), mtest_sent(c->rank, peer));
    }
    for (int i = 0; i < from.count; i++) {
        const int me = to_each ? c->rank : EVERYONE;

        if (from.ranks[i] == MPI_PROC_NULL)
            mtest_holds(e.out, 1, mtest_idle());
        else
            mtest_gets(e.out, mtest_messages(c, from.ranks[i], me), mtest_sent(from.ranks[i], me));
    }
    return e;
}

static void end(struct mtest_cell *c, struct exchange *e)
{
    if (c->form == MTEST_PERSISTENT && c->request != MPI_REQUEST_NULL)
        MTEST_MPI(MPI_Request_free(&c->request));
    if (e->comm != MPI_COMM_NULL)
        MTEST_MPI(MPI_Comm_free(&e->comm));
}

static void neighbor_allgather(struct mtest_cell *c)
{
    struct exchange e = begin(c, false, MTEST_OWN_LAYOUT);

    while (mtest_round(c))
        MTEST_COLLECTIVE(c, Neighbor_allgather, Ineighbor_allgather, e.in->ptr, e.count, e.in->type,
                         e.out->ptr, e.out->count, e.out->type, e.comm);
    end(c, &e);
}

static void neighbor_allgatherv(struct mtest_cell *c)
{
    struct exchange e = begin(c, false, MTEST_OWN_LAYOUT);

    while (mtest_round(c))
        MTEST_COLLECTIVE(c, Neighbor_allgatherv, Ineighbor_allgatherv, e.in->ptr, e.count,
                         e.in->type, e.out->ptr, e.out->counts, e.out->displs, e.out->type, e.comm);
    end(c, &e);
}

static void neighbor_alltoall(struct mtest_cell *c)
{
    struct exchange e = begin(c, true, MTEST_OWN_LAYOUT);

    while (mtest_round(c))
        MTEST_COLLECTIVE(c, Neighbor_alltoall, Ineighbor_alltoall, e.in->ptr, e.in->count,
                         e.in->type, e.out->ptr, e.out->count, e.out->type, e.comm);
    end(c, &e);
}

static void neighbor_alltoallv(struct mtest_cell *c)
{
    struct exchange e = begin(c, true, MTEST_OWN_LAYOUT);

    while (mtest_round(c))
        MTEST_COLLECTIVE(c, Neighbor_alltoallv, Ineighbor_alltoallv, e.in->ptr, e.in->counts,
                         e.in->displs, e.in->type, e.out->ptr, e.out->counts, e.out->displs,
                         e.out->type, e.comm);
    end(c, &e);
}

static void neighbor_alltoallw(struct mtest_cell *c)
{
    struct exchange e = begin(c, true, MTEST_BLOCK_LAYOUTS);

    while (mtest_round(c))
        MTEST_COLLECTIVE(c, Neighbor_alltoallw, Ineighbor_alltoallw, e.in->ptr, e.in->counts,
                         e.in->offsets, e.in->types, e.out->ptr, e.out->counts, e.out->offsets,
                         e.out->types, e.comm);
    end(c, &e);
}

enum {
    EVEN = MTEST_AXIS_BUFFERS | MTEST_AXIS_LAYOUT | MTEST_AXIS_LARGE,
    VARYING = EVEN | MTEST_AXIS_BLOCKS | MTEST_AXIS_DISPLS,
};

int main(int argc, char **argv)
{
    static const char *const topologies[] = { "ring", "grid", "graph", NULL };
    static const struct dtp_axis axes[] = {
        { .name = "topology", .values = topologies, .in_smoke = true }, { 0 }
    };
    static const struct mtest tests[] = {
        MTEST_COLLECTIVE_TESTS(neighbor_allgather, .axes = EVEN, .own_axes = axes),
        MTEST_COLLECTIVE_TESTS(neighbor_allgatherv, .axes = VARYING, .own_axes = axes),
        MTEST_COLLECTIVE_TESTS(neighbor_alltoall, .axes = EVEN, .own_axes = axes),
        MTEST_COLLECTIVE_TESTS(neighbor_alltoallv, .axes = VARYING, .own_axes = axes),
        MTEST_COLLECTIVE_TESTS(neighbor_alltoallw, .axes = VARYING, .own_axes = axes),
        { 0 },
    };

    return mtest_main(argc, argv, tests);
}
