#include "selftest/faults/lose.h"

#include <stdlib.h>

#include "selftest/faults/settings.h"
#include "selftest/faults/support.h"

void gather_shares(struct call *call)
{
    struct image share;
    int ranks;

    if (!call->reduction.present)
        return;
    MUST(PMPI_Comm_size(call->reduction.comm, &ranks));
    share = region_read(&call->input);
    call->saved = share;
    call->saved.bytes = injector_alloc(share.size * ranks);
    MUST(PMPI_Allgather(share.bytes, (int)share.size, MPI_BYTE, call->saved.bytes, (int)share.size,
                        MPI_BYTE, call->reduction.comm));
    free(share.bytes);
}

/* MPI_UNDEFINED if the chosen rank is not a member. */
static int chosen_rank_in(MPI_Comm comm)
{
    MPI_Group world, group;
    int rank;

    MUST(PMPI_Comm_group(MPI_COMM_WORLD, &world));
    MUST(PMPI_Comm_group(comm, &group));
    MUST(PMPI_Group_translate_ranks(world, 1, &settings_get()->rank, group, &rank));
    MUST(PMPI_Group_free(&group));
    MUST(PMPI_Group_free(&world));
    return rank;
}

static void combine_into_output(const struct call *call, const unsigned char *share)
{
    unsigned char *memory;
    const struct region operand = region_copy(&call->output, share, &memory);

    MUST(PMPI_Reduce_local(operand.base, (void *)call->output.base, (int)operand.count,
                           operand.type, call->reduction.op));
    free(memory);
}

/* Reduces again without the chosen rank. That needs no identity element, so it suits any op. */
bool lose_share(struct call *call)
{
    const struct image *shares = &call->saved;
    struct image right;
    bool first = true, changed;
    int lost;

    if (!call->reduction.present || region_bytes(&call->output) == 0)
        return false;
    lost = chosen_rank_in(call->reduction.comm);
    right = region_read(&call->output);
    for (int rank = call->reduction.ranks - 1; rank >= 0; rank--) {
        const unsigned char *share =
            shares->bytes + rank * shares->size + call->reduction.first * shares->element_size;

        if (rank == lost)
            continue;
        if (first)
            region_write(&call->output, share);
        else
            combine_into_output(call, share);
        first = false;
    }
    changed = region_differs(&call->output, right.bytes);
    free(right.bytes);
    return changed;
}
