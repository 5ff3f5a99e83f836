/* Several threads of each rank in MPI at once. Each has its own buffers, and checks each round. */
#include <stdlib.h>

#include "mtest/mtest.h"

enum {
    THREADS = 3,
    ROUNDS = 12,
    READY_TAG = 100, /* and on, one for each thread */
    AXES = MTEST_NO_TYPE | MTEST_NO_PLACEMENT,
};

struct lane {
    struct mtest_buf *in;
    struct mtest_buf *out;
    MPI_Comm comm;
    int tag;
};

struct team {
    const struct mtest_cell *cell;
    int next;
    int previous;
    struct lane lanes[THREADS];
};

static struct team ring_team(const struct mtest_cell *c)
{
    struct team team = { c, (c->rank + 1) % c->size, (c->rank + c->size - 1) % c->size, { { 0 } } };

    for (int t = 0; t < THREADS; t++)
        team.lanes[t] = (struct lane){ .comm = c->comm, .tag = t };
    return team;
}

static struct mtest_data sent_in_lane(int from, int to, int lane)
{
    struct mtest_data data = mtest_sent(from, to);

    data.first = lane;
    return data;
}

static void give_each_lane_a_comm(struct team *team)
{
    for (int t = 0; t < THREADS; t++) {
        MPI_Comm copy = MPI_COMM_NULL;

        if (MTEST_MPI(PMPI_Comm_dup(team->cell->comm, &copy)))
            team->lanes[t] = (struct lane){ team->lanes[t].in, team->lanes[t].out, copy, 0 };
    }
}

static void free_comms(struct team *team)
{
    for (int t = 0; t < THREADS; t++) {
        if (team->lanes[t].comm != team->cell->comm)
            MTEST_MPI(PMPI_Comm_free(&team->lanes[t].comm));
    }
}

/* As a program must, before a new thread hands GPU memory to a library. */
static void choose_device(void)
{
    mtest_check_gpu(gpu_select(gpu_device()));
}

static void refill(const struct lane *lane, int round)
{
    mtest_refill(lane->in, round);
    mtest_refill(lane->out, round);
}

static void check(const struct lane *lane)
{
    mtest_check(lane->out);
    mtest_check(lane->in);
}

static bool init_send(const struct team *team, const struct lane *lane, MPI_Request *request)
{
#define INIT(Call)                                                                                 \
    MTEST_MPI(MPI_##Call(lane->in->ptr, lane->in->count, lane->in->type, team->next, lane->tag,    \
                         lane->comm, request))
    if (mtest_is(team->cell, "mode", "synchronous"))
        return INIT(Ssend_init);
    if (mtest_is(team->cell, "mode", "buffered"))
        return INIT(Bsend_init);
    return mtest_is(team->cell, "mode", "ready") ? INIT(Rsend_init) : INIT(Send_init);
#undef INIT
}

/* An error does not end the rounds, or the peer's thread would wait for ever. */
static void start_and_wait(int thread, void *context)
{
    const struct team *team = context;
    const struct lane *lane = &team->lanes[thread];
    MPI_Request send = MPI_REQUEST_NULL, receive = MPI_REQUEST_NULL;

    choose_device();
    if (!MTEST_MPI(MPI_Recv_init(lane->out->ptr, lane->out->count, lane->out->type, team->previous,
                                 lane->tag, lane->comm, &receive)) ||
        !init_send(team, lane, &send))
        return;
    for (int round = 0; round < ROUNDS; round++) {
        MPI_Status status = team->cell->status;

        refill(lane, round);
        MTEST_MPI(MPI_Start(&receive));
        if (mtest_is(team->cell, "mode", "ready"))
            MTEST_MPI(PMPI_Sendrecv(NULL, 0, MPI_BYTE, team->previous, READY_TAG + thread, NULL, 0,
                                    MPI_BYTE, team->next, READY_TAG + thread, lane->comm,
                                    MPI_STATUS_IGNORE));
        MTEST_MPI(MPI_Start(&send));
        if (MTEST_MPI(MPI_Wait(&receive, &status))) {
            mtest_check(lane->out);
            mtest_expect_status(&status, team->previous, lane->tag, lane->out, 1);
        }
        if (MTEST_MPI(MPI_Wait(&send, MPI_STATUS_IGNORE)))
            mtest_check(lane->in);
    }
    MTEST_MPI(MPI_Request_free(&send));
    MTEST_MPI(MPI_Request_free(&receive));
}

/* Room for every message: the standard's model frees the space of none before all earlier ones. */
static void *attach_room(const struct mtest_cell *c, const struct mtest_buf *in)
{
    const MPI_Count size = (mtest_pack_size(c, in) + MPI_BSEND_OVERHEAD) * THREADS * ROUNDS;
    void *room = size <= INT_MAX ? malloc(size) : NULL;

    if (!room)
        mtest_skip("no room to buffer %lld bytes", (long long)size);
    else if (MTEST_MPI(MPI_Buffer_attach(room, (int)size)))
        return room;
    free(room);
    return NULL;
}

static void persistent(struct mtest_cell *c)
{
    struct team team = ring_team(c);
    void *room = NULL;
    int size = 0;

    if (!mtest_needs_threads())
        return;
    for (int t = 0; t < THREADS; t++) {
        team.lanes[t].in = mtest_input(c, sent_in_lane(c->rank, team.next, t));
        team.lanes[t].out = mtest_output(c, sent_in_lane(team.previous, c->rank, t));
    }
    if (mtest_is(c, "comms", "own"))
        give_each_lane_a_comm(&team);
    if (mtest_is(c, "mode", "buffered"))
        room = attach_room(c, team.lanes[0].in);
    while (mtest_round(c))
        mtest_in_threads(THREADS, start_and_wait, &team);
    if (room && MTEST_MPI(MPI_Buffer_detach(&room, &size)))
        free(room);
    free_comms(&team);
}

static void send_without_a_gpu_call(int thread, void *context)
{
    const struct team *team = context;
    const struct lane *lane = &team->lanes[thread];

    MTEST_MPI(MPI_Sendrecv(lane->in->ptr, lane->in->count, lane->in->type, team->next, lane->tag,
                           lane->out->ptr, lane->out->count, lane->out->type, team->previous,
                           lane->tag, lane->comm, MPI_STATUS_IGNORE));
}

/* This thread allocates, fills and checks. A new one sends in each round. */
static void handoff(struct mtest_cell *c)
{
    struct team team = ring_team(c);

    if (!mtest_needs_threads())
        return;
    team.lanes[0].in = mtest_input(c, mtest_sent(c->rank, team.next));
    team.lanes[0].out = mtest_output(c, mtest_sent(team.previous, c->rank));
    c->rounds = 4;
    c->reallocate = true;
    while (mtest_round(c))
        mtest_in_threads(1, send_without_a_gpu_call, &team);
}

enum { REDUCING, EXCHANGING, GATHERING };

static void collect(int thread, void *context)
{
    const struct team *team = context;
    const struct lane *lane = &team->lanes[thread];
    const struct mtest_buf *in = lane->in, *out = lane->out;

    choose_device();
    for (int round = 0; round < ROUNDS; round++) {
        refill(lane, round);
        if (thread == REDUCING)
            MTEST_MPI(MPI_Allreduce(in->ptr, out->ptr, out->count, out->type, MPI_SUM, lane->comm));
        else if (thread == EXCHANGING)
            MTEST_MPI(MPI_Alltoall(in->ptr, in->count, in->type, out->ptr, out->count, out->type,
                                   lane->comm));
        else
            MTEST_MPI(MPI_Allgather(in->ptr, in->count, in->type, out->ptr, out->count, out->type,
                                    lane->comm));
        check(lane);
    }
}

static void collectives(struct mtest_cell *c)
{
    struct team team = ring_team(c);
    struct lane *lanes = team.lanes;

    if (!mtest_needs_threads())
        return;
    lanes[REDUCING].in = mtest_input(c, mtest_share(c->rank, c->size));
    lanes[REDUCING].out = mtest_output(c, mtest_reduced(c->size - 1, c->size));
    lanes[EXCHANGING].in = mtest_send_buffer(c);
    lanes[EXCHANGING].out = mtest_recv_buffer(c);
    lanes[GATHERING].in = mtest_input(c, sent_in_lane(c->rank, 0, GATHERING));
    lanes[GATHERING].out = mtest_recv_buffer(c);
    for (int peer = 0; peer < c->size; peer++) {
        mtest_holds(lanes[EXCHANGING].in, 1, mtest_sent(c->rank, peer));
        mtest_gets(lanes[EXCHANGING].out, 1, mtest_sent(peer, c->rank));
        mtest_gets(lanes[GATHERING].out, 1, sent_in_lane(peer, 0, GATHERING));
    }
    give_each_lane_a_comm(&team);
    while (mtest_round(c))
        mtest_in_threads(THREADS, collect, &team);
    free_comms(&team);
}

static const struct dtp_axis persistent_axes[] = {
    MTEST_OWN_AXIS("mode", true, "standard", "synchronous", "buffered", "ready"),
    MTEST_OWN_AXIS("comms", true, "shared", "own"),
    { 0 },
};

int main(int argc, char **argv)
{
    static const size_t counts[] = { 61, 65537, 0 };
    static const struct mtest tests[] = {
        { .name = "threads/persistent",
          .run = persistent,
          .axes = AXES,
          .counts = counts,
          .own_axes = persistent_axes },
        { .name = "threads/handoff", .run = handoff, .axes = AXES, .counts = counts },
        { .name = "threads/collectives", .run = collectives, .axes = AXES, .counts = counts },
        { 0 },
    };

    return mtest_main_with(argc, argv, tests, &(struct mtest_startup){ .threads = true });
}
