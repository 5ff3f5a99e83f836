/* Partitioned communication. Each rank passes four messages to the next in a ring, as two or four
 * partitions. */
#include "tests/pt2pt/axes.h"

enum { MESSAGES = 4 };

#ifdef MTEST_HAVE_PARTITIONED
#define NO_PARTITIONS NULL

/* Gives two partitions in a row their data, each only just before it is made ready. */
static bool make_two_ready(const struct mtest_cell *c, struct mtest_buf *in, int first,
                           int messages_each, MPI_Request request)
{
    int order[] = { first + 1, first };
    const bool singly = !mtest_is(c, "ready", "list") && !mtest_is(c, "ready", "range");

    for (int i = 0; i < 2; i++) {
        for (int message = 0; message < messages_each; message++)
            mtest_supply(in, (size_t)order[i] * messages_each + message);
        if (singly && !MTEST_MPI(MPI_Pready(order[i], request)))
            return false;
    }
    if (mtest_is(c, "ready", "list"))
        return MTEST_MPI(MPI_Pready_list(2, order, request));
    return singly || MTEST_MPI(MPI_Pready_range(first, first + 1, request));
}

/* Never in ascending order. */
static bool make_ready(const struct mtest_cell *c, struct mtest_buf *in, int partitions,
                       MPI_Request request)
{
    for (int first = partitions - 2; first >= 0; first -= 2) {
        if (!make_two_ready(c, in, first, MESSAGES / partitions, request))
            return false;
    }
    return true;
}

/* The standard promises an arrival only once all partitions are ready, so none is awaited sooner.
 */
static void check_on_arrival(const struct mtest_buf *out, int partitions, MPI_Request request)
{
    for (int message = MESSAGES - 1; message >= 0; message--) {
        for (int arrived = 0; !arrived;) {
            if (!MTEST_MPI(MPI_Parrived(request, message * partitions / MESSAGES, &arrived)))
                return;
        }
        mtest_check_message(out, message);
    }
}

static void partitioned(struct mtest_cell *c)
{
    const int to = neighbor(c, 1);
    const int from = neighbor(c, -1);
    const int sent = mtest_is(c, "partitions", "fewer_sent") ? MESSAGES / 2 : MESSAGES;
    const int received = mtest_is(c, "partitions", "fewer_received") ? MESSAGES / 2 : MESSAGES;
    const bool wants_status = mtest_is(c, "status", "checked");
    struct mtest_buf *in = mtest_send_buffer(c);
    struct mtest_buf *out = mtest_recv_buffer(c);
    MPI_Request send = MPI_REQUEST_NULL;

    mtest_holds(in, MESSAGES, mtest_sent(c->rank, to));
    mtest_gets(out, MESSAGES, mtest_sent(from, c->rank));
    while (mtest_round(c)) {
        if (c->round == 0 &&
            !(MTEST_MPI(MPI_Psend_init(in->ptr, sent, MESSAGES / sent * in->count, in->type, to,
                                       TAG, c->comm, MPI_INFO_NULL, &send)) &&
              MTEST_MPI(MPI_Precv_init(out->ptr, received, MESSAGES / received * out->count,
                                       out->type, from, TAG, c->comm, MPI_INFO_NULL, &c->request))))
            continue;

        /* The data is due only when its partition is made ready. */
        mtest_withhold(in);
        if (!MTEST_MPI(MPI_Start(&c->request)) || !MTEST_MPI(MPI_Start(&send)) ||
            !make_ready(c, in, sent, send))
            continue;

        if (mtest_is(c, "completion", "parrived"))
            check_on_arrival(out, received, c->request);
        if (MTEST_MPI(MPI_Wait(&c->request, wants_status ? &c->status : MPI_STATUS_IGNORE)) &&
            wants_status)
            mtest_expect_status(&c->status, from, TAG, out, MESSAGES);
        MTEST_MPI(MPI_Wait(&send, MPI_STATUS_IGNORE));
    }
    if (send != MPI_REQUEST_NULL)
        MTEST_MPI(MPI_Request_free(&send));
}
#else
#define NO_PARTITIONS "this MPI has no partitioned communication"
#define partitioned NULL
#endif

#define SHARED_AXES                                                                                \
    PEER_AXIS, MTEST_OWN_AXIS("partitions", true, "equal", "fewer_sent", "fewer_received")

static const struct dtp_axis psend_axes[] = {
    SHARED_AXES,
    MTEST_OWN_AXIS("ready", true, "each", "range", "list"),
    { 0 },
};
static const struct dtp_axis precv_axes[] = {
    SHARED_AXES,
    MTEST_OWN_AXIS("completion", true, "wait", "parrived"),
    STATUS_AXIS,
    { 0 },
};

/* clang-format off */
#define PARTITIONED_TEST(test, test_axes)                                                          \
    { .name = "pt2pt/" test, .run = partitioned, .form = MTEST_PERSISTENT, .min_ranks = 2,         \
      .axes = MTEST_AXIS_BUFFERS | MTEST_AXIS_LAYOUT, .own_axes = (test_axes),                     \
      .missing = NO_PARTITIONS }
/* clang-format on */

int main(int argc, char **argv)
{
    static const struct mtest tests[] = {
        PARTITIONED_TEST("psend_init", psend_axes),
        PARTITIONED_TEST("precv_init", precv_axes),
        { 0 },
    };

    return mtest_main(argc, argv, tests);
}
