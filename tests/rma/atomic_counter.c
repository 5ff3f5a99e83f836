/* All ranks add to one counter at once. The total must be exact, and the values that they fetch
 * must form one chain from the first to the last. */
#include <stdint.h>

#include "dtp/content.h"
#include "tests/rma/scenario.h"

enum { UPDATES = 24, ROUNDS = 2, OWNER = 0 };

struct race {
    struct mtest_cell *cell;
    struct mtest_buf *counter; /* on the owner */
    struct mtest_buf *steps;
    struct mtest_buf *scratch; /* what is fetched, compared and swapped in */
    struct exposure exposure;
};

enum { FETCHED, COMPARED, SWAPPED, SCRATCH_WORDS };

static int *word(const struct mtest_buf *buf, int index)
{
    return (int *)buf->ptr + index;
}

static unsigned load(const int *address)
{
    unsigned value = 0;

    mtest_check_gpu(gpu_copy(&value, address, sizeof value));
    return value;
}

static void store(int *address, unsigned value)
{
    mtest_check_gpu(gpu_copy(address, &value, sizeof value));
}

/* A swap fails only if another has succeeded since, which bounds the tries. */
static unsigned add_by_swapping(const struct race *race, unsigned step)
{
    const struct mtest_buf *scratch = race->scratch;
    MPI_Win win = race->exposure.win;
    unsigned guess = 0;

    for (int try = 0; try <= race->cell->size * UPDATES; try++) {
        store(word(scratch, COMPARED), guess);
        store(word(scratch, SWAPPED), guess + step);
        store(word(scratch, FETCHED), ~guess);
        if (!MTEST_MPI(MPI_Compare_and_swap(word(scratch, SWAPPED), word(scratch, COMPARED),
                                            word(scratch, FETCHED), MPI_INT, OWNER,
                                            race->exposure.start, win)) ||
            !MTEST_MPI(MPI_Win_flush(OWNER, win)))
            return guess;

        const unsigned found = load(word(scratch, FETCHED));

        if (found == guess)
            return found;
        guess = found;
    }
    mtest_fail("MPI_Compare_and_swap failed more often than the counter can have changed");
    return guess;
}

/* Returns what the counter held, or 0 if the call does not tell. */
static unsigned add(const struct race *race, const int *step)
{
    const struct mtest_cell *c = race->cell;
    const MPI_Aint place = race->exposure.start;
    MPI_Win win = race->exposure.win;
    int *fetched = word(race->scratch, FETCHED);

    if (mtest_is(c, "call", "compare_and_swap"))
        return add_by_swapping(race, load(step));
    if (mtest_is(c, "call", "accumulate")) {
        MTEST_MPI(MPI_Accumulate(step, 1, MPI_INT, OWNER, place, 1, MPI_INT, MPI_SUM, win));
        return 0;
    }
    if (mtest_is(c, "call", "get_accumulate"))
        MTEST_MPI(MPI_Get_accumulate(step, 1, MPI_INT, fetched, 1, MPI_INT, OWNER, place, 1,
                                     MPI_INT, MPI_SUM, win));
    else
        MTEST_MPI(MPI_Fetch_and_op(step, fetched, MPI_INT, OWNER, place, MPI_SUM, win));
    MTEST_MPI(MPI_Win_flush(OWNER, win));
    return load(fetched);
}

/* In a chain, each value is reached as often as it is left, so their hashes cancel. */
static uint64_t link_of(unsigned left, unsigned reached)
{
    return dtp_mix(0, reached) - dtp_mix(0, left);
}

static void run_race(const struct race *race)
{
    const struct mtest_cell *c = race->cell;
    const unsigned first = race->counter ? load(race->counter->ptr) : 0;
    MPI_Win win = race->exposure.win;
    uint64_t links = 0;

    settle(c, win);
    if (MTEST_MPI(MPI_Win_lock(MPI_LOCK_SHARED, OWNER, 0, win))) {
        for (int i = 0; i < UPDATES; i++) {
            const unsigned before = add(race, word(race->steps, i));

            links += link_of(before, before + load(word(race->steps, i)));
        }
        MTEST_MPI(MPI_Win_unlock(OWNER, win));
    }
    settle(c, win);
    if (race->counter) {
        mtest_check(race->counter);
        links += link_of(load(race->counter->ptr), first);
    }
    if (MTEST_MPI(PMPI_Allreduce(MPI_IN_PLACE, &links, 1, MPI_UINT64_T, MPI_SUM, c->comm)) &&
        links != 0 && race->counter && !mtest_is(c, "call", "accumulate"))
        mtest_fail_as(
            MTEST_WRONG_PAYLOAD,
            "in round %d the fetched values form no chain from the counter's first value to "
            "its last",
            c->round);
}

static void atomic_counter(struct mtest_cell *c)
{
    const int shares = 1 + c->size * UPDATES;
    struct race race = { .cell = c,
                         .steps = mtest_new_buffer(c, "origin", c->send_kind, MTEST_PLAIN, 1),
                         .scratch = mtest_new_buffer(c, "result", c->send_kind, MTEST_PLAIN, 1) };

    for (int i = 0; i < UPDATES; i++)
        mtest_holds(race.steps, 1, mtest_share(1 + c->rank * UPDATES + i, shares));
    mtest_gets(race.scratch, SCRATCH_WORDS, mtest_anything());
    if (c->rank == OWNER) {
        race.counter = mtest_new_buffer(c, "window", c->recv_kind, MTEST_PLAIN, 1);
        mtest_changes(race.counter, 1, mtest_share(0, shares), mtest_reduced(shares - 1, shares));
    }
    c->rounds = ROUNDS;
    if (!expose(c, race.counter, OWNER, &race.exposure))
        return;
    while (mtest_round(c))
        run_race(&race);
    MTEST_MPI(MPI_Win_free(&race.exposure.win));
}

static const struct dtp_axis axes[] = {
    MTEST_OWN_AXIS("call", true, "fetch_and_op", "accumulate", "get_accumulate",
                   "compare_and_swap"),
    { .name = "empty",
      .values = (const char *const[]){ "address", "null", NULL },
      .in_smoke = true,
      .costly = "null" },
    { 0 },
};

int main(int argc, char **argv)
{
    static const struct mtest tests[] = {
        { .name = "rma/atomic_counter",
          .run = atomic_counter,
          .own_axes = axes,
          .axes = MTEST_NO_TYPE | MTEST_NO_SIZE | MTEST_NO_PLACEMENT },
        { 0 },
    };

    return mtest_main(argc, argv, tests);
}
