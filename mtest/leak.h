/* Tells an MPI that leaks device memory from one that fills a cache, and from other jobs. */
#ifndef MTEST_LEAK_H
#define MTEST_LEAK_H

#include "mtest/verdict.h"

/* Once the cell has its buffers. */
void mtest_leak_look_before(void);
/* Before it returns them. Gives the sign MTEST_MEMORY_GONE, and notices a GPU that has broken. */
void mtest_leak_look_after(void);

/* Collective, for a cell that passed with that sign. `repeat` runs it again and replaces the
 * verdict. If the loss goes on, the cell fails. A large loss gives the sign MTEST_SPENT. */
void mtest_leak_study(const char *test, void (*repeat)(void *cell, struct mtest_verdict *verdict),
                      void *cell, struct mtest_verdict *verdict);

#endif
