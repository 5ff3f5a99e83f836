#include "mtest/datatypes.h"

#include <stdlib.h>

#include "mtest/fatal.h"
#include "mtest/mtest.h"

_Static_assert(sizeof(MPI_Aint) == sizeof(ptrdiff_t) && sizeof(MPI_Offset) == sizeof(long long) &&
                   sizeof(MPI_Count) == sizeof(long long),
               "dtp/types.h assumes these sizes");

static MPI_Op user_op = MPI_OP_NULL;
static const struct dtp_layout *user_layout;

MPI_Datatype mtest_base_type(const struct dtp_type *type)
{
#define HANDLE(name, c_type, class) name,
    const MPI_Datatype handles[] = { DTP_PREDEFINED_TYPES(HANDLE) };
#undef HANDLE

    return handles[type->index];
}

static void check_gpu(enum gpu_status status)
{
    if (status != GPU_OK)
        mtest_fail("the user-defined op cannot reach its operand: %s", gpu_error());
}

/* The operand itself if the CPU may touch it, and otherwise a copy. */
static void *stage(void *operand, size_t bytes)
{
    bool is_device = false;

    check_gpu(gpu_is_device_memory(operand, &is_device));
    if (!is_device)
        return operand;

    void *copy = mtest_resize(NULL, bytes, 1);

    check_gpu(gpu_copy(copy, operand, bytes));
    return copy;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): MPI fixes the signature */
static void user_function(void *in, void *inout, int *length, MPI_Datatype *type)
{
    const struct dtp_type *base = user_layout->base;

    (void)type;
    if (*length <= 0)
        return;

    const size_t bytes = (*length - 1) * base->extent + base->true_extent;
    void *left = stage(in, bytes);
    void *right = stage(inout, bytes);

    dtp_apply_user_op(base, left, right, *length);
    if (right != inout) {
        check_gpu(gpu_copy(inout, right, bytes));
        free(right);
    }
    if (left != in)
        free(left);
}

MPI_Op mtest_op(enum dtp_op op, const struct dtp_layout *layout)
{
    const MPI_Op predefined[] = {
        [DTP_SUM] = MPI_SUM,   [DTP_PROD] = MPI_PROD,     [DTP_MAX] = MPI_MAX,
        [DTP_MIN] = MPI_MIN,   [DTP_LAND] = MPI_LAND,     [DTP_LOR] = MPI_LOR,
        [DTP_LXOR] = MPI_LXOR, [DTP_BAND] = MPI_BAND,     [DTP_BOR] = MPI_BOR,
        [DTP_BXOR] = MPI_BXOR, [DTP_MAXLOC] = MPI_MAXLOC, [DTP_MINLOC] = MPI_MINLOC,
    };

    if (op != DTP_USER)
        return predefined[op];
    if (user_op == MPI_OP_NULL)
        MTEST_MUST(PMPI_Op_create(user_function, 0, &user_op));
    user_layout = layout;
    return user_op;
}

void mtest_ops_free(void)
{
    if (user_op != MPI_OP_NULL)
        MTEST_MUST(PMPI_Op_free(&user_op));
}
