/* Each collective as its blocking call, or as its nonblocking call and a wait. */
#ifndef MTEST_COMPAT_MPICOLLTEST_H
#define MTEST_COMPAT_MPICOLLTEST_H

#include <mpi.h>

static inline int mtest_wait_if_started(int code, MPI_Request *request)
{
    return code == MPI_SUCCESS ? MPI_Wait(request, MPI_STATUS_IGNORE) : code;
}

#define MTEST_EITHER_FORM(is_blocking, blocking, nonblocking, request, ...)                        \
    ((is_blocking) ? blocking(__VA_ARGS__)                                                         \
                   : mtest_wait_if_started(nonblocking(__VA_ARGS__, request), request))

static inline int MTest_Barrier(int is_blocking, MPI_Comm comm)
{
    MPI_Request request;

    return MTEST_EITHER_FORM(is_blocking, MPI_Barrier, MPI_Ibarrier, &request, comm);
}

static inline int MTest_Bcast(int is_blocking, void *buffer, int count, MPI_Datatype type, int root,
                              MPI_Comm comm)
{
    MPI_Request request;

    return MTEST_EITHER_FORM(is_blocking, MPI_Bcast, MPI_Ibcast, &request, buffer, count, type,
                             root, comm);
}

static inline int MTest_Gather(int is_blocking, const void *sendbuf, int sendcount,
                               MPI_Datatype sendtype, void *recvbuf, int recvcount,
                               MPI_Datatype recvtype, int root, MPI_Comm comm)
{
    MPI_Request request;

    return MTEST_EITHER_FORM(is_blocking, MPI_Gather, MPI_Igather, &request, sendbuf, sendcount,
                             sendtype, recvbuf, recvcount, recvtype, root, comm);
}

static inline int MTest_Gatherv(int is_blocking, const void *sendbuf, int sendcount,
                                MPI_Datatype sendtype, void *recvbuf, const int *recvcounts,
                                const int *recvdispls, MPI_Datatype recvtype, int root,
                                MPI_Comm comm)
{
    MPI_Request request;

    return MTEST_EITHER_FORM(is_blocking, MPI_Gatherv, MPI_Igatherv, &request, sendbuf, sendcount,
                             sendtype, recvbuf, recvcounts, recvdispls, recvtype, root, comm);
}

static inline int MTest_Scatter(int is_blocking, const void *sendbuf, int sendcount,
                                MPI_Datatype sendtype, void *recvbuf, int recvcount,
                                MPI_Datatype recvtype, int root, MPI_Comm comm)
{
    MPI_Request request;

    return MTEST_EITHER_FORM(is_blocking, MPI_Scatter, MPI_Iscatter, &request, sendbuf, sendcount,
                             sendtype, recvbuf, recvcount, recvtype, root, comm);
}

static inline int MTest_Scatterv(int is_blocking, const void *sendbuf, const int *sendcounts,
                                 const int *senddispls, MPI_Datatype sendtype, void *recvbuf,
                                 int recvcount, MPI_Datatype recvtype, int root, MPI_Comm comm)
{
    MPI_Request request;

    return MTEST_EITHER_FORM(is_blocking, MPI_Scatterv, MPI_Iscatterv, &request, sendbuf,
                             sendcounts, senddispls, sendtype, recvbuf, recvcount, recvtype, root,
                             comm);
}

static inline int MTest_Allgather(int is_blocking, const void *sendbuf, int sendcount,
                                  MPI_Datatype sendtype, void *recvbuf, int recvcount,
                                  MPI_Datatype recvtype, MPI_Comm comm)
{
    MPI_Request request;

    return MTEST_EITHER_FORM(is_blocking, MPI_Allgather, MPI_Iallgather, &request, sendbuf,
                             sendcount, sendtype, recvbuf, recvcount, recvtype, comm);
}

static inline int MTest_Allgatherv(int is_blocking, const void *sendbuf, int sendcount,
                                   MPI_Datatype sendtype, void *recvbuf, const int *recvcounts,
                                   const int *recvdispls, MPI_Datatype recvtype, MPI_Comm comm)
{
    MPI_Request request;

    return MTEST_EITHER_FORM(is_blocking, MPI_Allgatherv, MPI_Iallgatherv, &request, sendbuf,
                             sendcount, sendtype, recvbuf, recvcounts, recvdispls, recvtype, comm);
}

static inline int MTest_Alltoall(int is_blocking, const void *sendbuf, int sendcount,
                                 MPI_Datatype sendtype, void *recvbuf, int recvcount,
                                 MPI_Datatype recvtype, MPI_Comm comm)
{
    MPI_Request request;

    return MTEST_EITHER_FORM(is_blocking, MPI_Alltoall, MPI_Ialltoall, &request, sendbuf, sendcount,
                             sendtype, recvbuf, recvcount, recvtype, comm);
}

static inline int MTest_Alltoallv(int is_blocking, const void *sendbuf, const int *sendcounts,
                                  const int *senddispls, MPI_Datatype sendtype, void *recvbuf,
                                  const int *recvcounts, const int *recvdispls,
                                  MPI_Datatype recvtype, MPI_Comm comm)
{
    MPI_Request request;

    return MTEST_EITHER_FORM(is_blocking, MPI_Alltoallv, MPI_Ialltoallv, &request, sendbuf,
                             sendcounts, senddispls, sendtype, recvbuf, recvcounts, recvdispls,
                             recvtype, comm);
}

static inline int MTest_Alltoallw(int is_blocking, const void *sendbuf, const int *sendcounts,
                                  const int *senddispls, const MPI_Datatype *sendtypes,
                                  void *recvbuf, const int *recvcounts, const int *recvdispls,
                                  const MPI_Datatype *recvtypes, MPI_Comm comm)
{
    MPI_Request request;

    return MTEST_EITHER_FORM(is_blocking, MPI_Alltoallw, MPI_Ialltoallw, &request, sendbuf,
                             sendcounts, senddispls, sendtypes, recvbuf, recvcounts, recvdispls,
                             recvtypes, comm);
}

static inline int MTest_Reduce(int is_blocking, const void *sendbuf, void *recvbuf, int count,
                               MPI_Datatype type, MPI_Op op, int root, MPI_Comm comm)
{
    MPI_Request request;

    return MTEST_EITHER_FORM(is_blocking, MPI_Reduce, MPI_Ireduce, &request, sendbuf, recvbuf,
                             count, type, op, root, comm);
}

static inline int MTest_Allreduce(int is_blocking, const void *sendbuf, void *recvbuf, int count,
                                  MPI_Datatype type, MPI_Op op, MPI_Comm comm)
{
    MPI_Request request;

    return MTEST_EITHER_FORM(is_blocking, MPI_Allreduce, MPI_Iallreduce, &request, sendbuf, recvbuf,
                             count, type, op, comm);
}

static inline int MTest_Reduce_scatter(int is_blocking, const void *sendbuf, void *recvbuf,
                                       const int *counts, MPI_Datatype type, MPI_Op op,
                                       MPI_Comm comm)
{
    MPI_Request request;

    return MTEST_EITHER_FORM(is_blocking, MPI_Reduce_scatter, MPI_Ireduce_scatter, &request,
                             sendbuf, recvbuf, counts, type, op, comm);
}

static inline int MTest_Reduce_scatter_block(int is_blocking, const void *sendbuf, void *recvbuf,
                                             int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm)
{
    MPI_Request request;

    return MTEST_EITHER_FORM(is_blocking, MPI_Reduce_scatter_block, MPI_Ireduce_scatter_block,
                             &request, sendbuf, recvbuf, count, type, op, comm);
}

static inline int MTest_Scan(int is_blocking, const void *sendbuf, void *recvbuf, int count,
                             MPI_Datatype type, MPI_Op op, MPI_Comm comm)
{
    MPI_Request request;

    return MTEST_EITHER_FORM(is_blocking, MPI_Scan, MPI_Iscan, &request, sendbuf, recvbuf, count,
                             type, op, comm);
}

static inline int MTest_Exscan(int is_blocking, const void *sendbuf, void *recvbuf, int count,
                               MPI_Datatype type, MPI_Op op, MPI_Comm comm)
{
    MPI_Request request;

    return MTEST_EITHER_FORM(is_blocking, MPI_Exscan, MPI_Iexscan, &request, sendbuf, recvbuf,
                             count, type, op, comm);
}

#endif
