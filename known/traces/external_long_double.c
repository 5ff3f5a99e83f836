/* 1 rank. external32's long double is big-endian binary128, where 1 starts with 0x3f 0xff. */
#include "trace.h"

int main(void)
{
    const long double one = 1;
    unsigned char packed[16] = { 0 };
    MPI_Aint position = 0;

    start();
    MPI_Pack_external("external32", &one, 1, MPI_LONG_DOUBLE, packed, sizeof packed, &position);
    return finish(0x3fff00, packed[0] << 16 | packed[1] << 8 | packed[2]);
}
