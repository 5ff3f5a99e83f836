/* A whole test in MPICH's style: rank 0 sends a random datatype to rank 1, and names each pair. */
#include "mtest/compat/mpitest.h"
#include "mtest/compat/mtest_dtp.h"

static int send_one(const struct dtp_args *args, int rank)
{
    const mtest_mem_type_e memory = rank == 0 ? args->u.pt2pt.sendmem : args->u.pt2pt.recvmem;
    struct mtest_obj obj;
    DTP_pool_s pool;
    int errs = 0;

    if (DTP_pool_create(args->basic_type, args->count, args->seed + rank, &pool) != DTP_SUCCESS)
        MTestError("no pool");
    MTest_dtp_obj_start(&obj, "message", pool, memory, rank, false);
    errs += MTest_dtp_create(&obj, true);
    errs += MTest_dtp_init(&obj, rank == 0 ? 1 : -1, rank == 0, args->count);

    char *start = (char *)obj.buf + obj.dtp_obj.DTP_buf_offset;
    const int count = (int)obj.dtp_obj.DTP_type_count;

    if (rank == 0)
        MPI_Send(start, count, obj.dtp_obj.DTP_datatype, 1, 0, MPI_COMM_WORLD);
    else
        MPI_Recv(start, count, obj.dtp_obj.DTP_datatype, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    errs += MTest_dtp_check(&obj, 1, 1, args->count, NULL, true);
    errs += MTest_dtp_destroy(&obj);
    MTest_dtp_obj_finish(&obj);
    return errs + (DTP_pool_free(pool) != DTP_SUCCESS);
}

int main(int argc, char **argv)
{
    struct dtp_args args;
    int rank = 0;
    int errs = 0;

    MTest_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    dtp_args_init(&args, MTEST_DTP_PT2PT, argc, argv);
    while (dtp_args_get_next(&args)) {
        if (rank == 0)
            printf("pair %s %s\n", MTest_memtype_name(args.u.pt2pt.sendmem),
                   MTest_memtype_name(args.u.pt2pt.recvmem));
        if (rank < 2)
            errs += send_one(&args, rank);
    }
    dtp_args_finalize(&args);
    MTest_Finalize(errs);
    return MTestReturnValue(errs);
}
