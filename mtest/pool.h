/* Keeps allocations between cells, since pinned and device memory are slow to get. */
#ifndef MTEST_POOL_H
#define MTEST_POOL_H

#include "mtest/idle.h"

/* Fills in the base for the given kind and size. The size may grow a little. */
enum gpu_status mtest_pool_take(struct mtest_allocation *allocation);
/* A watch, unless it is null, is checked before the allocation is used again or freed. This and
 * the next two are false if the back end could not free something. */
bool mtest_pool_return(struct mtest_allocation *allocation, const struct mtest_idle_watch *watch);
/* For an allocation that the MPI may still write: no other cell gets it while there is room. */
bool mtest_pool_abandon(struct mtest_allocation *allocation);
bool mtest_pool_empty(void);

/* Checks what the cell before this one returned, which this one was not given. */
void mtest_pool_check_rested(void);
/* After a failed cell, whose stray writes would be blamed on the buffers' earlier owners. */
void mtest_pool_end_watches(void);
/* Whether abandoned allocations will soon have to be freed. */
bool mtest_pool_is_spent(void);

#endif
