/* 1 rank. A sum of 8- or 16-bit unsigned values saturates where C wraps. */
#include "trace.h"

int main(void)
{
    const unsigned char in[64] = { 200 };
    unsigned char inout[64] = { 100 };

    start();
    MPI_Reduce_local(in, inout, 64, MPI_UNSIGNED_CHAR, MPI_SUM);
    return finish(44, inout[0]);
}
