/* 1 rank. external32 packing leaves the imaginary part of a long double complex unconverted, if
 * the stride is no multiple of its size. In binary128, 1 starts with 0x3f 0xff. */
#include "trace.h"

#include <complex.h>

int main(void)
{
    const long double _Complex data[3] = { 1 + I, 1 + I, 1 + I };
    unsigned char packed[2 * sizeof *data] = { 0 };
    MPI_Datatype spread = MPI_DATATYPE_NULL;
    MPI_Aint position = 0;

    start();
    MPI_Type_create_hvector(2, 1, 48, MPI_C_LONG_DOUBLE_COMPLEX, &spread);
    MPI_Type_commit(&spread);
    MPI_Pack_external("external32", data, 1, spread, packed, sizeof packed, &position);
    return finish(0x3fff, packed[16] << 8 | packed[17]);
}
