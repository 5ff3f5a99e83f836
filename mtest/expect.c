/* Checks of what a call returns besides data. */
#include <limits.h>

#include "mtest/mtest.h"
#include "mtest/verdict.h"

static void expect(enum mtest_symptom symptom, const char *what, long long found,
                   long long expected)
{
    mtest_count_check(0, 0);
    if (found != expected)
        mtest_fail_as(symptom, "%s: expected %lld, found %lld", what, expected, found);
}

void mtest_expect(const char *what, long long found, long long expected)
{
    expect(MTEST_OTHER_CHECK, what, found, expected);
}

bool mtest_check_gpu(enum gpu_status status)
{
    if (status != GPU_OK)
        mtest_fail_as(MTEST_GPU_ERROR, "%s", gpu_error());
    if (status == GPU_BROKEN)
        mtest_give_sign(MTEST_GPU_BROKEN);
    return status == GPU_OK;
}

void mtest_expect_count(const MPI_Status *status, const struct mtest_buf *buf, size_t messages)
{
    const MPI_Count expected = (MPI_Count)messages * buf->count;
    int count = MPI_UNDEFINED;

    if (MTEST_MPI(MPI_Get_count(status, buf->type, &count)))
        expect(MTEST_WRONG_STATUS, "status: count", count,
               expected > INT_MAX ? MPI_UNDEFINED : expected);
}

void mtest_expect_status(const MPI_Status *status, int source, int tag, const struct mtest_buf *buf,
                         size_t messages)
{
    expect(MTEST_WRONG_STATUS, "status: MPI_SOURCE", status->MPI_SOURCE, source);
    expect(MTEST_WRONG_STATUS, "status: MPI_TAG", status->MPI_TAG, tag);
    mtest_expect_count(status, buf, messages);
}
