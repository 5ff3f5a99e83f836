#include "mtest/comms.h"

#include "mtest/fatal.h"
#include "mtest/mtest.h"
#include "mtest/world.h"

/* A freed communicator's context is reused at once, so retired ones are kept. MPICH has room for
 * 2,048. */
enum { RETIRED_KEPT = 768, CONTEXTS_OF_A_TEST = 2 };

struct kept_comm {
    bool made;
    MPI_Comm comm;
};

static struct kept_comm in_use[MTEST_COMM_SHAPES];
static struct kept_comm retired[RETIRED_KEPT];
static size_t retirements;

/* Halves, and not parities, so that both kinds of memory meet in each group. */
int mtest_comm_group(enum mtest_comm_shape shape)
{
    return shape >= MTEST_SPLIT && mtest_world()->rank >= (mtest_world()->size + 1) / 2;
}

MPI_Comm mtest_comm(enum mtest_comm_shape shape)
{
    const struct mtest_world *world = mtest_world();
    struct kept_comm *kept = &in_use[shape];

    if (kept->made)
        return kept->comm;
    if (shape == MTEST_WORLD && retirements == 0)
        kept->comm = MPI_COMM_WORLD;
    else if (shape == MTEST_INTER)
        MTEST_MUST(PMPI_Intercomm_create(mtest_comm(MTEST_SPLIT), 0, world->comm,
                                         mtest_comm_group(shape) ? 0 : (world->size + 1) / 2, 0,
                                         &kept->comm));
    else
        MTEST_MUST(PMPI_Comm_split(
            world->comm, mtest_comm_group(shape),
            shape == MTEST_REVERSED ? world->size - world->rank : world->rank, &kept->comm));
    MTEST_MUST(PMPI_Comm_set_errhandler(kept->comm, MPI_ERRORS_RETURN));
    kept->made = true;
    return kept->comm;
}

static void release(struct kept_comm *kept)
{
    if (kept->made && kept->comm != MPI_COMM_WORLD)
        MTEST_MUST(PMPI_Comm_free(&kept->comm));
    kept->made = false;
}

/* What a failed cell left unreceived must not outlive the context. Errors are to be expected here:
 * the messages are cut to nothing, and MPICH refuses to free a context that still holds any. */
static void release_retired(struct kept_comm *kept)
{
    int found = 0;

    if (!kept->made)
        return;
    while (PMPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, kept->comm, &found, MPI_STATUS_IGNORE) ==
               MPI_SUCCESS &&
           found)
        (void)PMPI_Recv(NULL, 0, MPI_BYTE, MPI_ANY_SOURCE, MPI_ANY_TAG, kept->comm,
                        MPI_STATUS_IGNORE);
    if (kept->comm != MPI_COMM_WORLD)
        (void)PMPI_Comm_free(&kept->comm);
    kept->made = false;
}

static struct kept_comm *next_retired(void)
{
    struct kept_comm *place = &retired[retirements++ % RETIRED_KEPT];

    release_retired(place);
    return place;
}

void mtest_comms_retire(void)
{
    /* The test has freed its own communicators, windows and files. These take their contexts. */
    for (int i = 0; i < CONTEXTS_OF_A_TEST; i++) {
        struct kept_comm *place = next_retired();

        MTEST_MUST(PMPI_Comm_dup(mtest_world()->comm, &place->comm));
        place->made = true;
    }
    for (size_t shape = 0; shape < MTEST_COMM_SHAPES; shape++) {
        if (in_use[shape].made) {
            *next_retired() = in_use[shape];
            in_use[shape].made = false;
        }
    }
}

bool mtest_comms_are_spent(void)
{
    return retirements + 2 * (CONTEXTS_OF_A_TEST + MTEST_COMM_SHAPES) > RETIRED_KEPT;
}

void mtest_comm_check_empty(MPI_Comm comm)
{
    MPI_Status status;
    int found = 0;

    /* Some MPIs look first and make progress afterwards. */
    for (int look = 0; look < 2 && !found; look++)
        MTEST_MUST(PMPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, comm, &found, &status));
    if (found)
        mtest_fail_as(MTEST_LEFTOVER_MESSAGE,
                      "a message is left over after all receives are complete: from rank %d, with "
                      "tag %d",
                      status.MPI_SOURCE, status.MPI_TAG);
}

void mtest_comms_free(void)
{
    for (size_t shape = 0; shape < MTEST_COMM_SHAPES; shape++)
        release(&in_use[shape]);
    for (size_t i = 0; i < RETIRED_KEPT; i++)
        release_retired(&retired[i]);
}
