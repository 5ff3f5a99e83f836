/* 2 ranks. MPI_Isendrecv frees a derived datatype that the program still holds. */
#include "trace.h"

int main(void)
{
    const int peer = 1 - start();
    const int in[3] = { 1, 2, 3 };
    int out[3] = { 0 };
    MPI_Datatype spread = MPI_DATATYPE_NULL;
    MPI_Request request = MPI_REQUEST_NULL;

    MPI_Type_vector(2, 1, 2, MPI_INT, &spread);
    MPI_Type_commit(&spread);
    MPI_Isendrecv(in, 1, spread, peer, 0, out, 2, MPI_INT, peer, 0, MPI_COMM_WORLD, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Type_free(&spread);
    return finish(3, out[1]);
}
