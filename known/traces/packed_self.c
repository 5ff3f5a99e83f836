/* 2 ranks. As packed_truncated.c, in a buffered send to self. */
#include "trace.h"

enum { COUNT = 8193 };

int main(void)
{
    static struct {
        double value;
        int index;
    } data[2 * COUNT];
    static char attached[sizeof data];
    MPI_Datatype spread = MPI_DATATYPE_NULL;
    void *address = NULL;
    int size = 0;
    const int rank = start();

    MPI_Type_vector(COUNT, 1, 2, MPI_DOUBLE_INT, &spread);
    MPI_Type_commit(&spread);
    MPI_Buffer_attach(attached, sizeof attached);
    MPI_Bsend(data, COUNT, MPI_DOUBLE_INT, rank, 0, MPI_COMM_WORLD);
    MPI_Recv(data, 1, spread, rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Buffer_detach(&address, &size);
    MPI_Type_free(&spread);
    return finish(0, 0);
}
