/* Send and Recv between random layouts, in MPICH's style. MPITEST_VERBOSE=1 lists the cases. */
#include "mtest/compat/mtest_dtp.h"

static int transfer(struct mtest_obj *send, struct mtest_obj *recv, int rank, int start, int count)
{
    struct mtest_obj *mine = rank == 0 ? send : recv;
    const DTP_obj_s *object = &mine->dtp_obj;
    char *origin = (char *)mine->buf + object->DTP_buf_offset;
    const int items = (int)object->DTP_type_count;
    int errs = 0;

    if (rank == 0) {
        errs += MTest_dtp_init(send, start, 1, count);
        errs += MPI_Send(origin, items, object->DTP_datatype, 1, 0, MPI_COMM_WORLD) != MPI_SUCCESS;
    } else if (rank == 1) {
        errs += MTest_dtp_init(recv, -1, -1, count);
        errs += MPI_Recv(origin, items, object->DTP_datatype, 0, 0, MPI_COMM_WORLD,
                         MPI_STATUS_IGNORE) != MPI_SUCCESS;
        errs += MTest_dtp_check(recv, start, 1, count, send, true);
    }
    return errs;
}

static int run_case(const struct dtp_args *args, int rank)
{
    struct mtest_obj send, recv;
    DTP_pool_s pool;
    int errs = 0;

    if (DTP_pool_create(args->basic_type, args->count, args->seed, &pool) != DTP_SUCCESS)
        return 1;
    MTest_dtp_obj_start(&send, "send", pool, args->u.pt2pt.sendmem, 0, false);
    MTest_dtp_obj_start(&recv, "recv", pool, args->u.pt2pt.recvmem, 1, false);
    for (int i = 0; i < args->testsize; i++) {
        if (DTP_pool_update_count(pool, args->count) != DTP_SUCCESS ||
            MTest_dtp_create(&send, rank == 0) != 0 ||
            DTP_pool_update_count(pool, args->u.pt2pt.recvcnt) != DTP_SUCCESS ||
            MTest_dtp_create(&recv, rank == 1) != 0) {
            errs++;
            break;
        }
        errs += transfer(&send, &recv, rank, i, args->count);
        errs += MTest_dtp_destroy(&send) + MTest_dtp_destroy(&recv);
    }
    MTest_dtp_obj_finish(&send);
    MTest_dtp_obj_finish(&recv);
    return errs + (DTP_pool_free(pool) != DTP_SUCCESS);
}

int main(int argc, char **argv)
{
    struct dtp_args args;
    int rank = 0;
    int errs = 0;

    MTest_Init(&argc, &argv);
    errs += MPI_Comm_rank(MPI_COMM_WORLD, &rank) != MPI_SUCCESS;
    dtp_args_init(&args, MTEST_DTP_PT2PT, argc, argv);
    while (dtp_args_get_next(&args)) {
        if (rank == 0)
            MTestPrintfMsg(1, "pair %s %s\n", MTest_memtype_name(args.u.pt2pt.sendmem),
                           MTest_memtype_name(args.u.pt2pt.recvmem));
        errs += run_case(&args, rank);
    }
    dtp_args_finalize(&args);
    MTest_Finalize(errs);
    return MTestReturnValue(errs);
}
