/* 2 ranks. MPI_Rget into a type with gaps completes its request before the data is there. */
#include "trace.h"

int main(void)
{
    const int rank = start();
    int exposed[2] = { 12345, 12345 };
    int got[3] = { 0 };
    MPI_Datatype gapped = MPI_DATATYPE_NULL;
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Win win = MPI_WIN_NULL;

    MPI_Type_vector(2, 1, 2, MPI_INT, &gapped);
    MPI_Type_commit(&gapped);
    MPI_Win_create(exposed, sizeof exposed, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win);
    MPI_Win_lock(MPI_LOCK_SHARED, 1 - rank, 0, win);
    MPI_Rget(got, 1, gapped, 1 - rank, 0, 2, MPI_INT, win, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);

    const int found = got[2];

    MPI_Win_unlock(1 - rank, win);
    MPI_Win_free(&win);
    return finish(12345, found);
}
