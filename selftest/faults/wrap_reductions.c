#include "selftest/faults/call.h"
#include "selftest/faults/support.h"

static int rank_in(MPI_Comm comm)
{
    int rank;

    MUST(PMPI_Comm_rank(comm, &rank));
    return rank;
}

static int size_of(MPI_Comm comm)
{
    int size;

    MUST(PMPI_Comm_size(comm, &size));
    return size;
}

/* The other reductions are told as changes to this one. */
static struct call allreduce(const void *sendbuf, void *recvbuf, MPI_Count count,
                             MPI_Datatype datatype, MPI_Op op, MPI_Comm comm)
{
    bool in_place = sendbuf == MPI_IN_PLACE;

    return (struct call){
        .comm = comm,
        .input = { .base = in_place ? recvbuf : sendbuf, .count = count, .type = datatype },
        .output = { .base = recvbuf, .count = count, .type = datatype },
        .in_place = in_place,
        .reduction = { .present = true, .op = op, .ranks = size_of(comm) },
    };
}

static struct call reduce(const void *sendbuf, void *recvbuf, MPI_Count count,
                          MPI_Datatype datatype, MPI_Op op, int root, MPI_Comm comm)
{
    struct call call = allreduce(sendbuf, recvbuf, count, datatype, op, comm);

    if (rank_in(comm) != root) {
        call.unused = call.output;
        call.output.count = 0;
    }
    return call;
}

static struct call reduce_scatter(const void *sendbuf, void *recvbuf, const int recvcounts[],
                                  MPI_Datatype datatype, MPI_Op op, MPI_Comm comm)
{
    int rank = rank_in(comm);
    struct call call = allreduce(sendbuf, recvbuf, recvcounts[rank], datatype, op, comm);

    call.input.blocks = size_of(comm);
    call.input.counts = recvcounts;
    for (int i = 0; i < rank; i++)
        call.reduction.first += recvcounts[i];
    return call;
}

static struct call reduce_scatter_block(const void *sendbuf, void *recvbuf, MPI_Count recvcount,
                                        MPI_Datatype datatype, MPI_Op op, MPI_Comm comm)
{
    struct call call = allreduce(sendbuf, recvbuf, recvcount, datatype, op, comm);

    call.input.count *= size_of(comm);
    call.reduction.first = recvcount * rank_in(comm);
    return call;
}

static struct call scan(const void *sendbuf, void *recvbuf, MPI_Count count, MPI_Datatype datatype,
                        MPI_Op op, MPI_Comm comm)
{
    struct call call = allreduce(sendbuf, recvbuf, count, datatype, op, comm);

    call.reduction.ranks = rank_in(comm) + 1;
    return call;
}

static struct call exscan(const void *sendbuf, void *recvbuf, MPI_Count count,
                          MPI_Datatype datatype, MPI_Op op, MPI_Comm comm)
{
    struct call call = allreduce(sendbuf, recvbuf, count, datatype, op, comm);

    call.reduction.ranks = rank_in(comm);
    if (call.reduction.ranks == 0)
        call.output.count = 0;
    return call;
}

int MPI_Allreduce(const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype, MPI_Op op,
                  MPI_Comm comm)
{
    struct call call = allreduce(sendbuf, recvbuf, count, datatype, op, comm);

    if (call_begin(&call, __func__))
        call.error = PMPI_Allreduce(sendbuf, recvbuf, count, datatype, op, comm);
    return call_end(&call);
}

int MPI_Iallreduce(const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype, MPI_Op op,
                   MPI_Comm comm, MPI_Request *request)
{
    struct call call = allreduce(sendbuf, recvbuf, count, datatype, op, comm);

    if (call_begin(&call, __func__))
        call.error = PMPI_Iallreduce(sendbuf, recvbuf, count, datatype, op, comm, request);
    return call_defer(&call, request);
}

int MPI_Reduce(const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype, MPI_Op op,
               int root, MPI_Comm comm)
{
    struct call call = reduce(sendbuf, recvbuf, count, datatype, op, root, comm);

    if (call_begin(&call, __func__))
        call.error = PMPI_Reduce(sendbuf, recvbuf, count, datatype, op, root, comm);
    return call_end(&call);
}

int MPI_Ireduce(const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype, MPI_Op op,
                int root, MPI_Comm comm, MPI_Request *request)
{
    struct call call = reduce(sendbuf, recvbuf, count, datatype, op, root, comm);

    if (call_begin(&call, __func__))
        call.error = PMPI_Ireduce(sendbuf, recvbuf, count, datatype, op, root, comm, request);
    return call_defer(&call, request);
}

int MPI_Reduce_scatter(const void *sendbuf, void *recvbuf, const int recvcounts[],
                       MPI_Datatype datatype, MPI_Op op, MPI_Comm comm)
{
    struct call call = reduce_scatter(sendbuf, recvbuf, recvcounts, datatype, op, comm);

    if (call_begin(&call, __func__))
        call.error = PMPI_Reduce_scatter(sendbuf, recvbuf, recvcounts, datatype, op, comm);
    return call_end(&call);
}

int MPI_Ireduce_scatter(const void *sendbuf, void *recvbuf, const int recvcounts[],
                        MPI_Datatype datatype, MPI_Op op, MPI_Comm comm, MPI_Request *request)
{
    struct call call = reduce_scatter(sendbuf, recvbuf, recvcounts, datatype, op, comm);

    if (call_begin(&call, __func__))
        call.error =
            PMPI_Ireduce_scatter(sendbuf, recvbuf, recvcounts, datatype, op, comm, request);
    return call_defer(&call, request);
}

int MPI_Reduce_scatter_block(const void *sendbuf, void *recvbuf, int recvcount,
                             MPI_Datatype datatype, MPI_Op op, MPI_Comm comm)
{
    struct call call = reduce_scatter_block(sendbuf, recvbuf, recvcount, datatype, op, comm);

    if (call_begin(&call, __func__))
        call.error = PMPI_Reduce_scatter_block(sendbuf, recvbuf, recvcount, datatype, op, comm);
    return call_end(&call);
}

int MPI_Ireduce_scatter_block(const void *sendbuf, void *recvbuf, int recvcount,
                              MPI_Datatype datatype, MPI_Op op, MPI_Comm comm, MPI_Request *request)
{
    struct call call = reduce_scatter_block(sendbuf, recvbuf, recvcount, datatype, op, comm);

    if (call_begin(&call, __func__))
        call.error =
            PMPI_Ireduce_scatter_block(sendbuf, recvbuf, recvcount, datatype, op, comm, request);
    return call_defer(&call, request);
}

int MPI_Scan(const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype, MPI_Op op,
             MPI_Comm comm)
{
    struct call call = scan(sendbuf, recvbuf, count, datatype, op, comm);

    if (call_begin(&call, __func__))
        call.error = PMPI_Scan(sendbuf, recvbuf, count, datatype, op, comm);
    return call_end(&call);
}

int MPI_Iscan(const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype, MPI_Op op,
              MPI_Comm comm, MPI_Request *request)
{
    struct call call = scan(sendbuf, recvbuf, count, datatype, op, comm);

    if (call_begin(&call, __func__))
        call.error = PMPI_Iscan(sendbuf, recvbuf, count, datatype, op, comm, request);
    return call_defer(&call, request);
}

int MPI_Exscan(const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype, MPI_Op op,
               MPI_Comm comm)
{
    struct call call = exscan(sendbuf, recvbuf, count, datatype, op, comm);

    if (call_begin(&call, __func__))
        call.error = PMPI_Exscan(sendbuf, recvbuf, count, datatype, op, comm);
    return call_end(&call);
}

int MPI_Iexscan(const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype, MPI_Op op,
                MPI_Comm comm, MPI_Request *request)
{
    struct call call = exscan(sendbuf, recvbuf, count, datatype, op, comm);

    if (call_begin(&call, __func__))
        call.error = PMPI_Iexscan(sendbuf, recvbuf, count, datatype, op, comm, request);
    return call_defer(&call, request);
}
