/* 2 ranks. MPI_MAX compares MPI_OFFSET values as unsigned. */
#include "trace.h"

int main(void)
{
    const MPI_Offset mine = start() == 0 ? 1 : -1;
    MPI_Offset most = 0;

    MPI_Allreduce(&mine, &most, 1, MPI_OFFSET, MPI_MAX, MPI_COMM_WORLD);
    return finish(1, most);
}
