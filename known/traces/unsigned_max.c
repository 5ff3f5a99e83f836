/* 2 ranks. MPI_MAX compares unsigned values as signed. */
#include "trace.h"

int main(void)
{
    const unsigned mine = start() == 0 ? 1 : 0x80000000;
    unsigned most = 0;

    MPI_Allreduce(&mine, &most, 1, MPI_UNSIGNED, MPI_MAX, MPI_COMM_WORLD);
    return finish(0x80000000, most);
}
