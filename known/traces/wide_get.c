/* 2 ranks. MPI_Get into a type with gaps drops the rest of the data, without an error, once a
 * fragment ends inside an element. */
#include "trace.h"

enum { COUNT = 4097 };

int main(void)
{
    static long double _Complex exposed[COUNT];
    static long double _Complex got[COUNT][2];
    const int rank = start();
    MPI_Datatype gapped = MPI_DATATYPE_NULL;
    MPI_Datatype row = MPI_DATATYPE_NULL;
    MPI_Win win = MPI_WIN_NULL;

    exposed[COUNT - 1] = 12345;
    MPI_Type_vector(COUNT, 1, 2, MPI_C_LONG_DOUBLE_COMPLEX, &gapped);
    MPI_Type_commit(&gapped);
    MPI_Type_contiguous(COUNT, MPI_C_LONG_DOUBLE_COMPLEX, &row);
    MPI_Type_commit(&row);
    MPI_Win_create(exposed, sizeof exposed, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win);
    MPI_Win_fence(0, win);
    MPI_Get(got, 1, gapped, 1 - rank, 0, 1, row, win);
    MPI_Win_fence(0, win);
    MPI_Win_free(&win);
    return finish(12345, (long long)got[COUNT - 1][0]);
}
