/* 1 rank. external32 holds an MPI_WCHAR as two bytes, the high one first. */
#include "trace.h"

#include <wchar.h>

int main(void)
{
    const wchar_t letter = 0x1234;
    unsigned char packed[8] = { 0 };
    MPI_Aint position = 0;

    start();
    MPI_Pack_external("external32", &letter, 1, MPI_WCHAR, packed, sizeof packed, &position);
    return finish(letter, position == 2 ? packed[0] << 8 | packed[1] : -position);
}
