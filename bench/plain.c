/* The least that a plain test does. */
#include <mpi.h>
#include <stdio.h>

int main(void)
{
    int rank = 0;

    if (MPI_Init(NULL, NULL) != MPI_SUCCESS || MPI_Comm_rank(MPI_COMM_WORLD, &rank) != MPI_SUCCESS)
        return 1;
    return (rank == 0 && puts(" No Errors") < 0) || MPI_Finalize() != MPI_SUCCESS;
}
