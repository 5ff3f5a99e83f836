/* 2 ranks. A long allgatherv goes in pieces of whole items of each rank's own receive type, so
 * ranks that describe the same data with different types disagree on the pieces. */
#include "trace.h"

enum { COUNT = 1 << 18 };

int main(void)
{
    static int data[COUNT];
    const int rank = start();
    const int counts[2] = { rank == 0 ? 1 : COUNT, 0 };
    const int displs[2] = { 0, 0 };
    MPI_Datatype row = MPI_DATATYPE_NULL;
    MPI_Request request = MPI_REQUEST_NULL;

    MPI_Type_contiguous(COUNT, MPI_INT, &row);
    MPI_Type_commit(&row);
    data[COUNT - 1] = rank == 0 ? 12345 : -1;
    MPI_Iallgatherv(MPI_IN_PLACE, 0, MPI_INT, data, counts, displs, rank == 0 ? row : MPI_INT,
                    MPI_COMM_WORLD, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    return finish(12345, data[COUNT - 1]);
}
