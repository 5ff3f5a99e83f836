/* Histories that upset an MPI's caches of handles, mappings and staging buffers. */
#include "tests/memory/traffic.h"

/* Allocators hand out the address that was just freed, so a cache keyed by it goes stale. */
static void reallocate(struct mtest_cell *c)
{
    const struct traffic traffic = traffic_describe(c);

    c->rounds = 24;
    c->reallocate = true;
    traffic_rounds(c, traffic);
}

static char *message_at(const struct mtest_buf *buf, size_t message)
{
    return (char *)buf->ptr + message * buf->count * sizeof(int);
}

/* Describes a ring in which each rank passes on that many messages, from `first` on. */
static struct traffic describe_ring(struct mtest_cell *c, size_t first, size_t messages)
{
    const struct traffic traffic = { mtest_send_buffer(c), mtest_recv_buffer(c) };
    struct mtest_data sent = mtest_sent(c->rank, next_rank(c));
    struct mtest_data received = mtest_sent(previous_rank(c), c->rank);

    sent.first = received.first = first;
    mtest_holds(traffic.in, messages, sent);
    mtest_gets(traffic.out, messages, received);
    return traffic;
}

/* Odd rounds go downwards, where a slice that runs over spoils one that has already arrived. */
static void slices(struct mtest_cell *c)
{
    enum { PARTS = 64 };
    static const size_t lengths[] = { 1, 2, 8, 3, 21, 1, 13, 5, 40 };
    const struct traffic traffic = describe_ring(c, 0, PARTS);
    size_t turn = 0;

    if (c->count > INT_MAX / PARTS)
        mtest_skip("a slice's count passes INT_MAX");
    c->rounds = 4;
    while (mtest_round(c)) {
        for (size_t done = 0, length; done < PARTS; done += length) {
            length = lengths[turn++ % (sizeof lengths / sizeof *lengths)];
            length = length < PARTS - done ? length : PARTS - done;

            const size_t first = c->round % 2 ? PARTS - done - length : done;
            const int count = (int)(length * c->count);

            MTEST_MPI(MPI_Sendrecv(message_at(traffic.in, first), count, MPI_INT, next_rank(c), 0,
                                   message_at(traffic.out, first), count, MPI_INT, previous_rank(c),
                                   0, c->comm, MPI_STATUS_IGNORE));
        }
    }
}

enum { MOST_IN_FLIGHT = 100 };

/* Sends that many messages of each buffer, all at once. They share a tag, and so keep their order.
 */
static void fly(const struct mtest_cell *c, const struct traffic *traffic, int buffers,
                int messages)
{
    MPI_Request requests[2 * MOST_IN_FLIGHT];
    MPI_Status statuses[2 * MOST_IN_FLIGHT];
    const int total = buffers * messages;
    int started = 0;

    for (int i = 0; i < total; i++)
        started +=
            MTEST_MPI(MPI_Isend(message_at(traffic[i / messages].in, i % messages), (int)c->count,
                                MPI_INT, next_rank(c), 0, c->comm, &requests[started]));
    for (int i = 0; i < total; i++)
        started +=
            MTEST_MPI(MPI_Irecv(message_at(traffic[i / messages].out, i % messages), (int)c->count,
                                MPI_INT, previous_rank(c), 0, c->comm, &requests[started]));
    MTEST_MPI(MPI_Waitall(started, requests, statuses));
}

static void many_allocations(struct mtest_cell *c)
{
    enum { ALLOCATIONS = 40 };
    struct traffic traffic[ALLOCATIONS];

    for (size_t i = 0; i < ALLOCATIONS; i++)
        traffic[i] = describe_ring(c, i, 1);
    c->rounds = 2;
    while (mtest_round(c))
        fly(c, traffic, ALLOCATIONS, 1);
}

static void deep_window(struct mtest_cell *c)
{
    const int depth = mtest_is(c, "depth", "100") ? MOST_IN_FLIGHT : 16;
    const struct traffic traffic = describe_ring(c, 0, depth);

    while (mtest_round(c))
        fly(c, &traffic, 1, depth);
}

/* Once all ranks hold the buffers of a round, which are as large as those of any other. */
static long long free_device_bytes(const struct mtest_cell *c)
{
    struct gpu_device_info info = { 0 };

    mtest_check_gpu(gpu_describe(gpu_device(), &info));
    MTEST_MPI(PMPI_Barrier(c->comm));
    return (long long)info.free_bytes;
}

/* A cache stops growing, and a leak does not. Two calm spells in a row end the test, so that
 * another process which frees memory at one moment cannot hide a leak. */
static void leak(struct mtest_cell *c)
{
    enum { COUNT = 270001, SPELL = 16, MOST_SPELLS = 18, CALM_SPELLS = 2 };
    struct gpu_device_info info;
    long long first = 0, latest = 0, lost = 0;
    int calm = 0;

    if (mtest_check_gpu(gpu_describe(gpu_device(), &info)) && info.free_is_estimate)
        mtest_skip("this back end cannot tell how much device memory is free");
    c->count = COUNT;

    const struct traffic traffic = traffic_describe(c);

    c->rounds = MOST_SPELLS * SPELL + 1;
    c->reallocate = true;
    while (mtest_round(c)) {
        if (c->round == 0) {
            first = latest = free_device_bytes(c);
        } else if (c->round % SPELL == 0) {
            const long long now = free_device_bytes(c);
            long long change[] = { latest - now, first - now };

            MTEST_MPI(PMPI_Allreduce(MPI_IN_PLACE, change, 2, MPI_LONG_LONG, MPI_MAX, c->comm));
            calm = change[0] < (long long)sizeof(int) * COUNT ? calm + 1 : 0;
            lost = change[1];
            latest = now;
            c->rounds = calm == CALM_SPELLS ? c->round + 1 : c->rounds;
        }
        traffic_move(c, traffic);
    }
    if (c->round == c->rounds && calm < CALM_SPELLS)
        mtest_fail_as(
            MTEST_LEAK,
            "device memory leaks: %lld MiB are gone after %d rounds of allocate, communicate "
            "and free, and the loss has not stopped",
            lost >> 20, c->round - 1);
}

static const struct dtp_axis history_axes[] = { MTEST_OWN_AXIS("call", true, "sendrecv", "bcast"),
                                                { 0 } };
static const struct dtp_axis depth_axes[] = {
    { .name = "depth", .values = (const char *const[]){ "16", "100", NULL }, .costly = "100" },
    { 0 },
};

int main(int argc, char **argv)
{
    /* MPICH maps allocations of 1 MiB and more. Each test's larger count makes such ones. */
    static const size_t whole[] = { 1025, 270001, 0 }, parts[] = { 129, 4507, 0 };
    static const size_t small[] = { 129, 1024, 0 }, large[] = { 300007, 0 };
    static const struct mtest tests[] = {
        { .name = "memory/reallocate",
          .run = reallocate,
          .axes = MEMORY_AXES,
          .counts = whole,
          .own_axes = history_axes },
        { .name = "memory/slices", .run = slices, .axes = MEMORY_AXES, .counts = parts },
        { .name = "memory/many_allocations",
          .run = many_allocations,
          .axes = MTEST_NO_TYPE,
          .counts = small },
        { .name = "memory/deep_window",
          .run = deep_window,
          .axes = MEMORY_AXES,
          .counts = large,
          .own_axes = depth_axes },
        { .name = "memory/leak",
          .run = leak,
          .axes = MEMORY_AXES | MTEST_NO_SIZE,
          .kind = GPU_DEVICE,
          .own_axes = history_axes },
        { 0 },
    };

    return mtest_main(argc, argv, tests);
}
