/* A user's test, written against the first release. It must stay as it is.
 * With USER_TEST_BREAKS set, three of its tests go wrong on device memory. */
#include "mtest/mtest.h"

#include <signal.h>
#include <stdlib.h>

enum variant { SOUND, SENDS_TOO_LITTLE, NAMES_NO_RANK, CRASHES };
enum { TAG = 7 };

static void exchange(struct mtest_cell *c)
{
    const bool on_device = c->send_kind == GPU_DEVICE && c->rank == 1;
    const enum variant variant = on_device && getenv("USER_TEST_BREAKS") ? c->variant : SOUND;
    const int peer = 1 - c->rank;
    const int tag = mtest_is(c, "tag", "any") ? MPI_ANY_TAG : TAG;
    struct mtest_buf *in = mtest_input(c, mtest_sent(c->rank, peer));
    struct mtest_buf *out = mtest_output(c, mtest_sent(peer, c->rank));

    while (mtest_round(c)) {
        if (variant == CRASHES && raise(SIGSEGV) != 0)
            mtest_fail("no signal was raised");
        MTEST_MPI(MPI_Sendrecv(in->ptr, (int)in->count - (variant == SENDS_TOO_LITTLE), in->type,
                               peer, TAG, out->ptr, (int)out->count, out->type, peer, tag, c->comm,
                               &c->status));
        if (variant == NAMES_NO_RANK)
            MTEST_MPI(MPI_Send(in->ptr, 0, in->type, c->size, TAG, c->comm));
        mtest_expect("the source", c->status.MPI_SOURCE, peer);
    }
}

int main(int argc, char **argv)
{
    const struct dtp_axis axes[] = { MTEST_OWN_AXIS("tag", true, "named", "any"), { 0 } };
    const struct mtest tests[] = {
        { "user/sound", exchange, MTEST_NO_PLACEMENT, .own_axes = axes, .variant = SOUND },
        { "user/short", exchange, MTEST_NO_PLACEMENT, .variant = SENDS_TOO_LITTLE },
        { "user/refused", exchange, MTEST_NO_PLACEMENT, .variant = NAMES_NO_RANK },
        { "user/crashes", exchange, MTEST_NO_PLACEMENT, .variant = CRASHES },
        { 0 },
    };

    return mtest_main(argc, argv, tests);
}
