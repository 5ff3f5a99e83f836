/* Keeps allocations between cells, since pinned and device memory are slow to get. */
#ifndef MTEST_POOL_H
#define MTEST_POOL_H

#include "gpu/gpu.h"

struct mtest_allocation {
    unsigned char *base;
    size_t size;
    enum gpu_kind kind;
    bool fresh;      /* straight from the allocator, and freed on return */
    int device_step; /* if it is not 0, the allocation must be fresh */
    bool lent;       /* the test's own, and never the pool's */
};

/* Fills in the base for the given kind and size. The size may grow a little. */
enum gpu_status mtest_pool_take(struct mtest_allocation *allocation);
/* Each is false if the back end could not free something. */
bool mtest_pool_return(struct mtest_allocation *allocation);
bool mtest_pool_empty(void);

#endif
