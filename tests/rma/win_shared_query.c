/* Queries each rank's segment of a window, and loads and stores through the pointers.
 *
 * Where the MPI gives no pointer, or the memory is not the host's, Get and Put stand in. */
#include <stdlib.h>
#include <string.h>

#include "mtest/mtest.h"

enum { OLD, NEW };

struct segment {
    MPI_Aint size;
    int unit;
    char *base;
};

struct sharing {
    struct mtest_cell *cell;
    MPI_Comm node;
    int rank;
    int size;
    int *kinds; /* of each rank's segment */
    MPI_Win win;
    char *base;
    struct mtest_buf *own;     /* the segment itself, or its copy if the MPI allocates it */
    struct mtest_buf *loaded;  /* each segment as it was, through its pointer */
    struct mtest_buf *fetched; /* the same, through MPI_Get */
    struct mtest_buf *news;    /* each segment as it is to be */
};

static size_t messages_of(const struct sharing *s, int rank)
{
    static const size_t uneven[] = { 1, 3, 0, 2 };

    if (mtest_is(s->cell, "sizes", "zero"))
        return 0;
    if (mtest_is(s->cell, "sizes", "first_zero"))
        return uneven[(rank + 2) % 4];
    return mtest_is(s->cell, "sizes", "uneven") ? uneven[rank % 4] : 1;
}

static int count_of(const struct sharing *s, int rank)
{
    return (int)(messages_of(s, rank) * s->cell->count);
}

static MPI_Aint bytes_of(const struct sharing *s, int rank)
{
    return (MPI_Aint)sizeof(int) * count_of(s, rank);
}

static int unit_of(const struct sharing *s, int rank)
{
    return mtest_is(s->cell, "sizes", "even") ? (int)sizeof(int) : 1 << rank % 3;
}

static bool is_shared(const struct sharing *s)
{
    return mtest_is(s->cell, "flavor", "shared") || mtest_is(s->cell, "flavor", "noncontiguous");
}

static bool is_created(const struct sharing *s)
{
    return mtest_is(s->cell, "flavor", "create");
}

static char *block_of(const struct mtest_buf *buf, int rank)
{
    return (char *)buf->ptr + buf->offsets[rank];
}

static void describe(struct sharing *s)
{
    struct mtest_cell *c = s->cell;

    s->own = mtest_new_buffer(c, "window", is_created(s) ? c->send_kind : GPU_HOST, MTEST_PLAIN,
                              c->count);
    s->loaded = mtest_new_buffer(c, "loaded", GPU_HOST, MTEST_PLAIN, c->count);
    s->fetched = mtest_new_buffer(c, "fetched", c->recv_kind, MTEST_PLAIN, c->count);
    s->news = mtest_new_buffer(c, "stored", GPU_HOST, MTEST_PLAIN, c->count);
    mtest_changes(s->own, messages_of(s, s->rank), mtest_sent(s->rank, OLD),
                  mtest_sent(s->rank, NEW));
    for (int rank = 0; rank < s->size; rank++) {
        mtest_gets(s->loaded, messages_of(s, rank), mtest_sent(rank, OLD));
        mtest_gets(s->fetched, messages_of(s, rank), mtest_sent(rank, OLD));
        mtest_holds(s->news, messages_of(s, rank), mtest_sent(rank, NEW));
    }
}

static bool create_window(struct sharing *s)
{
    const MPI_Aint bytes = bytes_of(s, s->rank);
    const int unit = unit_of(s, s->rank), kind = s->own->kind;
    MPI_Info info = MPI_INFO_NULL;
    bool created = false;

    MTEST_MPI(PMPI_Allgather(&kind, 1, MPI_INT, s->kinds, 1, MPI_INT, s->node));
    if (mtest_is(s->cell, "flavor", "noncontiguous") && MTEST_MPI(PMPI_Info_create(&info)))
        MTEST_MPI(PMPI_Info_set(info, "alloc_shared_noncontig", "true"));
    s->base = s->own->ptr;
    if (is_created(s))
        created = MTEST_MPI(MPI_Win_create(s->base, bytes, unit, info, s->node, &s->win));
    else if (is_shared(s))
        created = MTEST_MPI(MPI_Win_allocate_shared(bytes, unit, info, s->node, &s->base, &s->win));
    else
        created = MTEST_MPI(MPI_Win_allocate(bytes, unit, info, s->node, &s->base, &s->win));
    if (info != MPI_INFO_NULL)
        MTEST_MPI(PMPI_Info_free(&info));
    return created && MTEST_MPI(PMPI_Win_set_errhandler(s->win, MPI_ERRORS_RETURN));
}

/* The answer for `asked` must be the segment of `rank`. Its size is 0 unless it is fit to use. */
static struct segment query(const struct sharing *s, int asked, int rank)
{
    struct segment found = { .size = -1, .unit = -1 };

    if (!MTEST_MPI(MPI_Win_shared_query(s->win, asked, &found.size, &found.unit, &found.base)) ||
        (found.size == 0 && !is_shared(s)))
        return (struct segment){ 0 };
    /* The standard allocates "at least" the size, and lets separate segments be padded. */
    if (mtest_is(s->cell, "flavor", "noncontiguous") && found.size > bytes_of(s, rank))
        found.size = bytes_of(s, rank);
    mtest_expect(asked == rank ? "a segment's size" : "the size for MPI_PROC_NULL", found.size,
                 bytes_of(s, rank));
    if (found.size == 0 || found.size != bytes_of(s, rank))
        return (struct segment){ 0 };
    mtest_expect(asked == rank ? "a segment's displacement unit" : "the unit for MPI_PROC_NULL",
                 found.unit, unit_of(s, rank));
    mtest_expect("a segment has an address", found.base != NULL, true);
    return found.base ? found : (struct segment){ 0 };
}

static void check_layout(const struct sharing *s)
{
    const char *end = NULL;
    int lowest = 0;

    for (int rank = 0; rank < s->size; rank++) {
        const struct segment segment = query(s, rank, rank);

        if (segment.size > 0 && end && mtest_is(s->cell, "flavor", "shared"))
            mtest_expect("bytes between two segments", segment.base - end, 0);
        if (segment.size > 0)
            end = segment.base + segment.size;
    }
    while (lowest + 1 < s->size && bytes_of(s, lowest) == 0)
        lowest++;

    const struct segment any = query(s, MPI_PROC_NULL, lowest);

    if (is_shared(s))
        mtest_expect("MPI_PROC_NULL gives the address of the first segment that is not empty",
                     any.base == query(s, lowest, lowest).base, true);
}

/* Null unless the CPU may use it. */
static char *pointer_to(const struct sharing *s, int rank)
{
    const struct segment segment = query(s, rank, rank);

    return s->kinds[rank] == GPU_HOST || s->kinds[rank] == GPU_REG_HOST ? segment.base : NULL;
}

static void synchronize(const struct sharing *s)
{
    MTEST_MPI(MPI_Win_flush_all(s->win));
    MTEST_MPI(PMPI_Win_sync(s->win));
    MTEST_MPI(PMPI_Barrier(s->node));
    MTEST_MPI(PMPI_Win_sync(s->win));
}

static void load_segment(const struct sharing *s, int rank)
{
    const char *pointer = pointer_to(s, rank);
    const int count = count_of(s, rank);

    if (pointer)
        memcpy(block_of(s->loaded, rank), pointer, bytes_of(s, rank));
    else if (count > 0)
        MTEST_MPI(
            PMPI_Get(block_of(s->loaded, rank), count, MPI_INT, rank, 0, count, MPI_INT, s->win));
    if (count > 0)
        MTEST_MPI(
            MPI_Get(block_of(s->fetched, rank), count, MPI_INT, rank, 0, count, MPI_INT, s->win));
}

static void store_segment(const struct sharing *s, int rank)
{
    char *pointer = pointer_to(s, rank);
    const int count = count_of(s, rank);

    if (pointer)
        memcpy(pointer, block_of(s->news, rank), bytes_of(s, rank));
    else if (count > 0)
        MTEST_MPI(
            PMPI_Put(block_of(s->news, rank), count, MPI_INT, rank, 0, count, MPI_INT, s->win));
}

/* Each round, each rank stores into another segment. */
static void use_window(const struct sharing *s)
{
    const size_t own_bytes = is_created(s) ? 0 : bytes_of(s, s->rank);

    MTEST_MPI(PMPI_Win_lock_all(0, s->win));
    if (own_bytes > 0)
        memcpy(s->base, s->own->ptr, own_bytes);
    synchronize(s);
    check_layout(s);
    for (int rank = 0; rank < s->size; rank++)
        load_segment(s, rank);
    synchronize(s);
    store_segment(s, (s->rank + s->cell->round) % s->size);
    synchronize(s);
    if (own_bytes > 0)
        memcpy(s->own->ptr, s->base, own_bytes);
    MTEST_MPI(PMPI_Win_unlock_all(s->win));
}

static bool can_run(const struct sharing *s)
{
    int version = 0, subversion = 0;

    MTEST_MPI(PMPI_Get_version(&version, &subversion));
    if (!is_shared(s) && 10 * version + subversion < 41)
        mtest_skip("this MPI has no MPI_Win_shared_query for such windows: that came with MPI 4.1");
    else if (s->cell->count > INT_MAX / 3)
        mtest_skip("a segment's count passes INT_MAX");
    else
        return true;
    return false;
}

static void win_shared_query(struct mtest_cell *c)
{
    struct sharing s = { .cell = c, .win = MPI_WIN_NULL };

    if (!can_run(&s) ||
        !MTEST_MPI(PMPI_Comm_split_type(c->comm, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &s.node)))
        return;
    MTEST_MPI(PMPI_Comm_rank(s.node, &s.rank));
    MTEST_MPI(PMPI_Comm_size(s.node, &s.size));
    MTEST_MPI(PMPI_Allreduce(&s.size, &c->rounds, 1, MPI_INT, MPI_MAX, c->comm));
    s.kinds = calloc(s.size, sizeof *s.kinds);
    if (!s.kinds)
        mtest_skip("no host memory");
    describe(&s);
    if (mtest_allocate(c) && s.kinds && create_window(&s)) {
        while (mtest_round(c))
            use_window(&s);
        MTEST_MPI(MPI_Win_free(&s.win));
    }
    free(s.kinds);
    MTEST_MPI(PMPI_Comm_free(&s.node));
}

static const struct dtp_axis axes[] = {
    MTEST_OWN_AXIS("flavor", true, "shared", "noncontiguous", "allocate", "create"),
    MTEST_OWN_AXIS("sizes", true, "even", "uneven", "first_zero", "zero"),
    { 0 },
};

int main(int argc, char **argv)
{
    static const size_t counts[] = { 1031, 0 };
    static const struct mtest tests[] = {
        { .name = "rma/win_shared_query",
          .run = win_shared_query,
          .own_axes = axes,
          .counts = counts,
          .axes = MTEST_NO_TYPE | MTEST_NO_PLACEMENT },
        { 0 },
    };

    return mtest_main(argc, argv, tests);
}
