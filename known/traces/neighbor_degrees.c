/* 2 ranks. On a rank with more destinations than sources, the int form of Neighbor_alltoallw mixes
 * up its send and receive counts. */
#include "trace.h"

int main(void)
{
    const int rank = start();
    const int ranks[] = { 0, 1 }, ones[] = { 1, 1 };
    const int send_counts[] = { 1, 2 }, recv_count = 1 + rank;
    const MPI_Aint offsets[] = { 0, 0 };
    const MPI_Datatype types[] = { MPI_INT, MPI_INT };
    const int sent[] = { 7, 7 };
    int got[2] = { 0 };
    MPI_Comm graph = MPI_COMM_NULL;

    MPI_Dist_graph_create_adjacent(MPI_COMM_WORLD, 1, ranks, ones, rank == 0 ? 2 : 0, ranks, ones,
                                   MPI_INFO_NULL, 0, &graph);
    MPI_Neighbor_alltoallw(sent, send_counts, offsets, types, got, &recv_count, offsets, types,
                           graph);
    return finish(7, got[rank]);
}
