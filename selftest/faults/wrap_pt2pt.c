#include "selftest/faults/call.h"

int MPI_Send(const void *buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm)
{
    struct call call = { .comm = comm, .input = { .base = buf, .count = count, .type = datatype } };

    if (call_begin(&call, __func__))
        call.error = PMPI_Send(buf, count, datatype, dest, tag, comm);
    return call_end(&call);
}

int MPI_Recv(void *buf, int count, MPI_Datatype datatype, int source, int tag, MPI_Comm comm,
             MPI_Status *status)
{
    struct call call = {
        .comm = comm,
        .output = { .base = buf, .count = count, .type = datatype },
        .receives = true,
        .status = status,
    };

    if (call_begin(&call, __func__))
        call.error = PMPI_Recv(buf, count, datatype, source, tag, comm, call.status);
    return call_end(&call);
}
