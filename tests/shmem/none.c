/* For a build with no SHMEM library: every cell is skipped, so no function is ever called. */
#include "tests/shmem/adapter.h"

const struct symmetric_library symmetric_library = { 0 };

int symmetric_start(int *pe, int *pes)
{
    *pe = *pes = 0;
    return 1;
}

void symmetric_end(void)
{
}

void *symmetric_alloc(size_t bytes)
{
    (void)bytes;
    return NULL;
}

void symmetric_free(void *memory)
{
    (void)memory;
}

void symmetric_barrier(void)
{
}

int symmetric_run(const struct symmetric_call *call)
{
    (void)call;
    return 1;
}
