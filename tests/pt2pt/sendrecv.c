/* Send and Recv, both ways between each even rank and the odd rank after it. */
#include "mtest/mtest.h"

enum { TAG = 1225 };

static void exchange(struct mtest_cell *c)
{
    const int peer = c->rank ^ 1;
    const int source = mtest_is(c, "match", "any_source") ? MPI_ANY_SOURCE : peer;
    const int tag = mtest_is(c, "match", "any_tag") ? MPI_ANY_TAG : TAG;
    const size_t room = mtest_is(c, "room", "larger") ? 2 : 1;
    const bool paired = peer < c->size;
    const struct mtest_buf *in = mtest_input(c, mtest_sent(c->rank, peer));
    struct mtest_buf *out = mtest_recv_buffer(c);

    mtest_gets(out, paired, mtest_sent(peer, c->rank));
    mtest_holds(out, room - 1, mtest_idle());
    while (mtest_round(c)) {
        for (int sender = 0; sender < 2 && paired; sender++) {
            if (c->rank % 2 == sender)
                MTEST_MPI(MPI_Send(in->ptr, in->count, in->type, peer, TAG, c->comm));
            else if (MTEST_MPI(MPI_Recv(out->ptr, room * out->count, out->type, source, tag,
                                        c->comm, &c->status)))
                mtest_expect_status(&c->status, peer, TAG, out, 1);
        }
    }
}

int main(int argc, char **argv)
{
    static const char *const matches[] = { "exact", "any_source", "any_tag", NULL };
    static const char *const rooms[] = { "exact", "larger", NULL };
    static const struct dtp_axis receiving[] = { { .name = "match", .values = matches },
                                                 { .name = "room", .values = rooms },
                                                 { 0 } };
    static const struct mtest tests[] = {
        { .name = "pt2pt/send",
          .run = exchange,
          .axes = MTEST_AXIS_BUFFERS | MTEST_AXIS_LAYOUT,
          .min_ranks = 2 },
        { .name = "pt2pt/recv",
          .run = exchange,
          .axes = MTEST_AXIS_BUFFERS | MTEST_AXIS_LAYOUT,
          .own_axes = receiving,
          .min_ranks = 2 },
        { 0 },
    };

    return mtest_main(argc, argv, tests);
}
