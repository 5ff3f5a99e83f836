/* 2 ranks. The status of MPI_Isendrecv says nothing of the message that was received. */
#include "trace.h"

enum { TAG = 1225 };

int main(void)
{
    const int peer = 1 - start();
    int out = 0;
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Status status = { 0 };

    MPI_Isendrecv(&peer, 1, MPI_INT, peer, TAG, &out, 1, MPI_INT, peer, MPI_ANY_TAG, MPI_COMM_WORLD,
                  &request);
    MPI_Wait(&request, &status);
    return finish(TAG, status.MPI_TAG);
}
