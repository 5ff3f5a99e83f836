#include "selftest/faults/comm.h"
#include "selftest/faults/wrap.h"

/* The other reductions are told as changes to this one. */
static struct call allreduce(const void *sendbuf, struct region output, MPI_Op op, MPI_Comm comm)
{
    const bool in_place = sendbuf == MPI_IN_PLACE;

    return (struct call){
        .input = region_of(in_place ? output.base : sendbuf, output.count, output.type),
        .output = output,
        .in_place = in_place,
        .reduction = { .present = !comm_is_inter(comm),
                       .comm = comm,
                       .op = op,
                       .ranks = comm_size(comm) },
    };
}

static struct call reduce(struct call call, int root)
{
    if (!comm_is_root(call.reduction.comm, root)) {
        call.unused = call.output;
        call.output.blocks = 0;
    }
    call.input.blocks = comm_is_leaf(root);
    return call;
}

/* The input has a block for each rank: of these counts, or else of the output's. */
static struct call scattered(struct call call, struct numbers counts)
{
    const int rank = comm_rank(call.reduction.comm);

    call.input.blocks = call.reduction.ranks;
    call.input.counts = counts;
    call.output.count = region_block(&call.input, rank).count;
    for (int i = 0; i < rank; i++)
        call.reduction.first += region_block(&call.input, i).count;
    return call;
}

static struct call scan(struct call call, bool inclusive)
{
    call.reduction.ranks = comm_rank(call.reduction.comm) + inclusive;
    call.output.blocks = call.reduction.ranks > 0;
    return call;
}

/* clang-format off */
#define REDUCES(count) allreduce(sendbuf, region_of(recvbuf, count, type), op, comm)

#define OPERANDS(P, Counts)                                                                        \
    P(const void *, sendbuf), P(void *, recvbuf), P(Counts, count), P(MPI_Datatype, type),         \
    P(MPI_Op, op)
#define ALL(P, Count, Displ) OPERANDS(P, Count), P(MPI_Comm, comm)
#define ROOTED(P, Count, Displ) OPERANDS(P, Count), P(int, root), P(MPI_Comm, comm)
/* NOLINTNEXTLINE(bugprone-macro-parentheses): Count is a type. */
#define VARYING(P, Count, Displ) OPERANDS(P, const Count *), P(MPI_Comm, comm)

WRAP_COLLECTIVE(Allreduce, Iallreduce, ALL, REDUCES(count))
WRAP_COLLECTIVE(Reduce, Ireduce, ROOTED, reduce(REDUCES(count), root))
WRAP_COLLECTIVE(Reduce_scatter, Ireduce_scatter, VARYING, scattered(REDUCES(0), NUMBERS(count)))
WRAP_COLLECTIVE(Reduce_scatter_block, Ireduce_scatter_block, ALL,
                scattered(REDUCES(count), (struct numbers){ 0 }))
WRAP_COLLECTIVE(Scan, Iscan, ALL, scan(REDUCES(count), true))
WRAP_COLLECTIVE(Exscan, Iexscan, ALL, scan(REDUCES(count), false))
/* clang-format on */
