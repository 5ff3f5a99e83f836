#include "selftest/faults/late.h"
#include "selftest/faults/trespass.h"
#include "selftest/faults/wrap.h"

/* Under any other op, a wrong operand may give the right result. */
static bool shows_any_change(MPI_Op op)
{
    return op == MPI_OP_NULL || op == MPI_REPLACE || op == MPI_SUM || op == MPI_BXOR;
}

static struct call one_sided(struct region input, struct region output, struct remote remote)
{
    return (struct call){
        .input = region_with_blocks(input, remote.op == MPI_NO_OP ? 0 : input.blocks),
        .output = output,
        .remote = remote,
        .delivers = input.blocks > 0 && remote.rank != MPI_PROC_NULL && shows_any_change(remote.op),
    };
}

static struct remote target(MPI_Win win, int rank, MPI_Aint displacement, MPI_Count count,
                            MPI_Datatype type, MPI_Op op, const void *compare)
{
    return (struct remote){ true, win, rank, displacement, count, type, op, compare };
}

/* clang-format off */
#define NOTHING region_with_blocks(region_of(NULL, 0, MPI_BYTE), 0)
#define SIDE(side) region_of(side, side##_count, side##_type)
#define TARGET(op) target(win, rank, disp, target_count, target_type, op, NULL)
#define ON_ONE_ELEMENT(op, compare)                                                                \
    one_sided(region_of(origin, 1, type), region_of(result, 1, type),                              \
              target(win, rank, disp, 1, type, op, compare))

#define PLACE(P) P(int, rank), P##_OFFSET(MPI_Aint, disp)
#define RESULT(P, Count) P(void *, result), P(Count, result_count), P(MPI_Datatype, result_type)
#define KEPT_TARGET(P, Count) PLACE(P), P(Count, target_count), P(MPI_Datatype, target_type)
#define TRANSFER(P, Count)                                                                         \
    P(const void *, origin), P##_SENT(Count, origin_count), P(MPI_Datatype, origin_type),          \
    PLACE(P), P##_SENT(Count, target_count), P(MPI_Datatype, target_type)
#define PUT(P, Count, Displ) TRANSFER(P, Count), P(MPI_Win, win)
#define ACCUMULATE(P, Count, Displ) TRANSFER(P, Count), P(MPI_Op, op), P(MPI_Win, win)
#define GET(P, Count, Displ) RESULT(P, Count), KEPT_TARGET(P, Count), P(MPI_Win, win)
#define GET_ACCUMULATE(P, Count, Displ)                                                            \
    P(const void *, origin), P(Count, origin_count), P(MPI_Datatype, origin_type),                 \
    RESULT(P, Count), KEPT_TARGET(P, Count), P##_OP(MPI_Op, op), P(MPI_Win, win)
#define FETCH_AND_OP(P, Count, Displ)                                                              \
    P(const void *, origin), P(void *, result), P(MPI_Datatype, type), PLACE(P),                   \
    P##_OP(MPI_Op, op), P(MPI_Win, win)
#define COMPARE_AND_SWAP(P, Count, Displ)                                                          \
    P(const void *, origin), P(const void *, compare), P(void *, result), P(MPI_Datatype, type),   \
    PLACE(P), P(MPI_Win, win)

#define WRAP_WITH_R_FORM(Name, Rname, LIST, description)                                           \
    WRAP(UNFINISHED, Name, LIST, description)                                                      \
    WRAP(NONBLOCKING, Rname, LIST, description)

WRAP_WITH_R_FORM(Put, Rput, PUT, one_sided(SIDE(origin), NOTHING, TARGET(MPI_OP_NULL)))
WRAP_WITH_R_FORM(Get, Rget, GET, one_sided(NOTHING, SIDE(result), TARGET(MPI_OP_NULL)))
WRAP_WITH_R_FORM(Accumulate, Raccumulate, ACCUMULATE, one_sided(SIDE(origin), NOTHING, TARGET(op)))
WRAP_WITH_R_FORM(Get_accumulate, Rget_accumulate, GET_ACCUMULATE,
                 one_sided(SIDE(origin), SIDE(result), TARGET(op)))
UNFINISHED(Fetch_and_op, FETCH_AND_OP, int, int, ON_ONE_ELEMENT(op, NULL))
UNFINISHED(Compare_and_swap, COMPARE_AND_SWAP, int, int, ON_ONE_ELEMENT(MPI_REPLACE, compare))

#define QUERY(P, Count, Displ)                                                                     \
    P(MPI_Win, win), P(int, rank), P(MPI_Aint *, size), P(int *, unit), P(void *, base)
BLOCKING(Win_shared_query, QUERY, int, int, ((struct call){ .answer = { size, unit, base } }))

#define WRAP_SYNC(Name, parameters, arguments, rank, reach)                                        \
    int MPI_##Name parameters                                                                      \
    {                                                                                              \
        late_before_sync(win, rank);                                                               \
        int error = PMPI_##Name arguments;                                                         \
        if (error == MPI_SUCCESS)                                                                  \
            error = pending_end_window(win, rank);                                                 \
        late_after_sync(win, rank, reach);                                                         \
        if ((reach) == ENDS_EPOCH)                                                                 \
            trespass_end();                                                                        \
        return error;                                                                              \
    }
#define WRAP_SYNC_ONE(Name, reach) WRAP_SYNC(Name, (int rank, MPI_Win win), (rank, win), rank, reach)
#define WRAP_SYNC_ALL(Name, reach) WRAP_SYNC(Name, (MPI_Win win), (win), EVERY_TARGET, reach)

WRAP_SYNC(Win_fence, (int mode, MPI_Win win), (mode, win), EVERY_TARGET, ENDS_EPOCH)
WRAP_SYNC_ALL(Win_complete, ENDS_EPOCH)
WRAP_SYNC_ONE(Win_unlock, ENDS_EPOCH)
WRAP_SYNC_ALL(Win_unlock_all, ENDS_EPOCH)
WRAP_SYNC_ONE(Win_flush, COMPLETES_AT_TARGET)
WRAP_SYNC_ALL(Win_flush_all, COMPLETES_AT_TARGET)
WRAP_SYNC_ONE(Win_flush_local, COMPLETES_AT_ORIGIN)
WRAP_SYNC_ALL(Win_flush_local_all, COMPLETES_AT_ORIGIN)
/* clang-format on */

int MPI_Win_lock(int type, int rank, int mode, MPI_Win win)
{
    return PMPI_Win_lock(trespass_begin(rank) ? MPI_LOCK_SHARED : type, rank, mode, win);
}
