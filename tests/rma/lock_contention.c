/* The target holds an exclusive lock on its own window while a partner asks for it.
 *
 * The window holds wrong data until just before the target lets go. So an access that does not wait
 * for the lock reads wrong data, or is overwritten. */
#include <string.h>

#include "tests/rma/scenario.h"

enum { ROUNDS = 3, LAPS = 4, HOLDING_TAG = 1, ASKING_TAG, TOKEN_TAG };

/* The window has as much untouched room after each piece as the piece takes. */
static const struct shape {
    const char *name;
    int pieces;
    int count;
    bool one_call;
} shapes[] = {
    { "word", 1, 1, false },      { "strided", 32, 1, true },   { "words", 8, 1, false },
    { "block", 1, 70001, false }, { "blocks", 4, 2053, false },
};

#define CASES(call) call "_word", call "_strided", call "_words", call "_block", call "_blocks"

struct contest {
    struct mtest_cell *cell;
    const struct shape *shape;
    enum { PUT, ACCUMULATE, GET } call;
    int target;
    int partner;
    struct mtest_buf *buf; /* the target's window, or the partner's origin */
    struct exposure exposure;
};

static struct contest read_case(struct mtest_cell *c)
{
    const char *name = mtest_value(c, "case");
    struct contest contest = {
        .cell = c, .shape = shapes, .target = c->size - 2, .partner = c->size - 1
    };

    contest.call = *name == 'p' ? PUT : *name == 'a' ? ACCUMULATE : GET;
    while (strcmp(contest.shape->name, strchr(name, '_') + 1) != 0)
        contest.shape++;
    return contest;
}

static struct mtest_data piece_of(struct mtest_data data, int piece)
{
    data.first = piece;
    return data;
}

static void describe(struct contest *contest)
{
    struct mtest_cell *c = contest->cell;
    const bool is_target = c->rank == contest->target;
    const bool sums = contest->call == ACCUMULATE;
    struct mtest_buf *buf = contest->buf = mtest_new_buffer(
        c, is_target ? "window" : "origin", c->send_kind, MTEST_PLAIN, contest->shape->count);

    for (int i = 0; i < contest->shape->pieces; i++) {
        const struct mtest_data old = piece_of(sums ? mtest_share(0, 2) : mtest_sent(0, 0), i);
        const struct mtest_data given = piece_of(sums ? mtest_share(1, 2) : mtest_sent(1, 0), i);

        if (!is_target && contest->call == GET)
            mtest_gets(buf, 1, old);
        else if (!is_target || contest->call == GET)
            mtest_holds(buf, 1, is_target ? old : given);
        else
            mtest_changes(buf, 1, old, sums ? piece_of(mtest_reduced(1, 2), i) : given);
        if (is_target)
            mtest_holds(buf, 1, piece_of(mtest_idle(), i));
    }
}

static void access_window(const struct contest *contest, int piece, int count, int target_count,
                          MPI_Datatype target_type)
{
    const MPI_Aint offset = (MPI_Aint)sizeof(int) * piece * count;
    const MPI_Aint place = contest->exposure.start + 2 * offset;
    void *origin = (char *)contest->buf->ptr + offset;
    MPI_Win win = contest->exposure.win;

    if (contest->call == PUT)
        MTEST_MPI(MPI_Put(origin, count, MPI_INT, contest->target, place, target_count, target_type,
                          win));
    else if (contest->call == GET)
        MTEST_MPI(MPI_Get(origin, count, MPI_INT, contest->target, place, target_count, target_type,
                          win));
    else
        MTEST_MPI(MPI_Accumulate(origin, count, MPI_INT, contest->target, place, target_count,
                                 target_type, MPI_SUM, win));
}

static void access_pieces(const struct contest *contest)
{
    const struct shape *shape = contest->shape;
    MPI_Datatype strided = MPI_DATATYPE_NULL;

    if (!shape->one_call) {
        for (int i = 0; i < shape->pieces; i++)
            access_window(contest, i, shape->count, shape->count, MPI_INT);
    } else if (MTEST_MPI(PMPI_Type_vector(shape->pieces, shape->count, 2 * shape->count, MPI_INT,
                                          &strided))) {
        if (MTEST_MPI(PMPI_Type_commit(&strided)))
            access_window(contest, 0, shape->pieces * shape->count, 1, strided);
        MTEST_MPI(PMPI_Type_free(&strided));
    }
}

static void ask_for_the_lock(const struct contest *contest)
{
    MPI_Comm comm = contest->cell->comm;

    MTEST_MPI(PMPI_Recv(NULL, 0, MPI_BYTE, contest->target, HOLDING_TAG, comm, MPI_STATUS_IGNORE));
    MTEST_MPI(PMPI_Send(NULL, 0, MPI_BYTE, contest->target, ASKING_TAG, comm));
    if (!MTEST_MPI(MPI_Win_lock(MPI_LOCK_EXCLUSIVE, contest->target, 0, contest->exposure.win)))
        return;
    access_pieces(contest);
    if (MTEST_MPI(MPI_Win_unlock(contest->target, contest->exposure.win)))
        mtest_check(contest->buf);
}

/* Round all ranks but the partner, whose lock call may block. */
static void pass_the_token(const struct contest *contest)
{
    const struct mtest_cell *c = contest->cell;
    const int ring = contest->partner, next = (c->rank + 1) % ring;

    for (int lap = 0; lap < LAPS; lap++) {
        if (c->rank == contest->target)
            MTEST_MPI(PMPI_Send(NULL, 0, MPI_BYTE, next, TOKEN_TAG, c->comm));
        MTEST_MPI(MPI_Recv(NULL, 0, MPI_BYTE, (c->rank + ring - 1) % ring, TOKEN_TAG, c->comm,
                           MPI_STATUS_IGNORE));
        if (c->rank != contest->target)
            MTEST_MPI(PMPI_Send(NULL, 0, MPI_BYTE, next, TOKEN_TAG, c->comm));
    }
}

static void hold_the_lock(const struct contest *contest)
{
    MPI_Comm comm = contest->cell->comm;

    MTEST_MPI(MPI_Win_lock(MPI_LOCK_EXCLUSIVE, contest->target, 0, contest->exposure.win));
    mtest_withhold(contest->buf);
    MTEST_MPI(PMPI_Sendrecv(NULL, 0, MPI_BYTE, contest->partner, HOLDING_TAG, NULL, 0, MPI_BYTE,
                            contest->partner, ASKING_TAG, comm, MPI_STATUS_IGNORE));
    pass_the_token(contest);
    for (int i = 0; i < 2 * contest->shape->pieces; i++)
        mtest_supply(contest->buf, i);
    MTEST_MPI(MPI_Win_unlock(contest->target, contest->exposure.win));
}

static void lock_contention(struct mtest_cell *c)
{
    struct contest contest = read_case(c);

    if (c->rank >= contest.target)
        describe(&contest);
    c->rounds = ROUNDS;
    if (!expose(c, c->rank == contest.target ? contest.buf : NULL, contest.target,
                &contest.exposure))
        return;
    while (mtest_round(c)) {
        if (c->rank == contest.target)
            hold_the_lock(&contest);
        else if (c->rank == contest.partner)
            ask_for_the_lock(&contest);
        else
            pass_the_token(&contest);
        settle(c, contest.exposure.win);
    }
    MTEST_MPI(MPI_Win_free(&contest.exposure.win));
}

static const struct dtp_axis axes[] = {
    MTEST_OWN_AXIS("case", true, CASES("put"), CASES("accumulate"), CASES("get")),
    { 0 },
};

int main(int argc, char **argv)
{
    static const struct mtest tests[] = {
        { .name = "rma/lock_contention",
          .run = lock_contention,
          .min_ranks = 3,
          .own_axes = axes,
          .axes = MTEST_NO_TYPE | MTEST_NO_SIZE | MTEST_NO_PLACEMENT },
        { 0 },
    };

    return mtest_main(argc, argv, tests);
}
