/* 3 ranks. A collective sizes its scratch buffer wrongly for a type of negative extent. That is
 * MPI_Allgather; or with the argument `scatter` or `gatherv`, that call between groups. */
#include "trace.h"

#include <string.h>

enum { COUNT = 100 };

static int one[COUNT];
static int all[3 * COUNT];

int main(int argc, char **argv)
{
    const int rank = start();
    const int root = rank == 0 ? MPI_ROOT : 0;
    const int counts[] = { COUNT, COUNT };
    const int displacements[] = { 0, COUNT };
    MPI_Datatype backward = MPI_DATATYPE_NULL;

    MPI_Type_create_resized(MPI_INT, 0, -(MPI_Aint)sizeof(int), &backward);
    MPI_Type_commit(&backward);
    if (argc > 1 && strcmp(argv[1], "scatter") == 0) {
        all[COUNT] = 12345;
        MPI_Scatter(all, COUNT, MPI_INT, &one[COUNT - 1], COUNT, backward, root,
                    join_halves(rank, 3));
        return finish(rank == 2 ? 12345 : 0, one[COUNT - 1]);
    }
    one[0] = 12345;
    if (argc > 1) {
        MPI_Gatherv(&one[COUNT - 1], COUNT, backward, all, counts, displacements, MPI_INT, root,
                    join_halves(rank, 3));
        return finish(rank == 0 ? 12345 : 0, all[COUNT - 1]);
    }
    MPI_Allgather(one, COUNT, MPI_INT, &all[3 * COUNT - 1], COUNT, backward, MPI_COMM_WORLD);
    return finish(12345, all[COUNT - 1]);
}
