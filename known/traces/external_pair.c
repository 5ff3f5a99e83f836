/* 1 rank. external32 holds an MPI_2INT as two ints. */
#include "trace.h"

int main(void)
{
    const int pair[2] = { 1, 2 };
    char packed[8];
    MPI_Aint position = 0;

    start();
    MPI_Pack_external("external32", pair, 1, MPI_2INT, packed, sizeof packed, &position);
    return finish(sizeof packed, position);
}
