/* 2 ranks. MPI_Isendrecv_replace sends the wrong bytes of a type with gaps. */
#include "trace.h"

int main(void)
{
    const int rank = start();
    struct {
        short value;
        int index;
    } data = { 1, 0x12345670 + rank };
    MPI_Request request = MPI_REQUEST_NULL;

    MPI_Isendrecv_replace(&data, 1, MPI_SHORT_INT, 1 - rank, 0, 1 - rank, 0, MPI_COMM_WORLD,
                          &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    return finish(0x12345671 - rank, data.index);
}
