/* A nonblocking call's fault lands here, when its request completes. */
#include <stdlib.h>

#include "selftest/faults/call.h"
#include "selftest/faults/support.h"

int MPI_Wait(MPI_Request *request, MPI_Status *status)
{
    MPI_Request started = *request;
    MPI_Status own, *real = status == MPI_STATUS_IGNORE ? &own : status;
    int error = PMPI_Wait(request, real);

    return error == MPI_SUCCESS ? call_complete(started, real, real == status) : error;
}

int MPI_Test(MPI_Request *request, int *flag, MPI_Status *status)
{
    MPI_Request started = *request;
    MPI_Status own, *real = status == MPI_STATUS_IGNORE ? &own : status;
    int error = PMPI_Test(request, flag, real);

    return error == MPI_SUCCESS && *flag ? call_complete(started, real, real == status) : error;
}

static int complete_all(int count, const MPI_Request *started, MPI_Status *statuses, bool wanted)
{
    int error = MPI_SUCCESS;

    for (int i = 0; i < count; i++) {
        statuses[i].MPI_ERROR = call_complete(started[i], &statuses[i], wanted);
        if (statuses[i].MPI_ERROR != MPI_SUCCESS)
            error = MPI_ERR_IN_STATUS;
    }
    return error;
}

int MPI_Waitall(int count, MPI_Request array_of_requests[], MPI_Status array_of_statuses[])
{
    bool wanted = array_of_statuses != MPI_STATUSES_IGNORE;
    MPI_Request *started = injector_alloc(count * sizeof(*started));
    MPI_Status *own = injector_alloc(count * sizeof(*own));
    MPI_Status *real = wanted ? array_of_statuses : own;
    int error;

    for (int i = 0; i < count; i++)
        started[i] = array_of_requests[i];
    error = PMPI_Waitall(count, array_of_requests, real);
    if (error == MPI_SUCCESS)
        error = complete_all(count, started, real, wanted);
    free(own);
    free(started);
    return error;
}
