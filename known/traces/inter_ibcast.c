/* 4 ranks. A nonblocking broadcast between groups, from a root other than 0, delivers nothing. */
#include "trace.h"

int main(void)
{
    const int rank = start();
    const int roots[] = { MPI_PROC_NULL, MPI_ROOT, 1, 1 };
    int value = rank < 2 ? 12345 : -1;
    MPI_Request request = MPI_REQUEST_NULL;

    MPI_Ibcast(&value, 1, MPI_INT, roots[rank], join_halves(rank, 4), &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    return finish(12345, value);
}
