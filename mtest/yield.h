/* Makes an MPI on UCX give up its core while it waits. */
#ifndef MTEST_YIELD_H
#define MTEST_YIELD_H

/* Yields if MTEST_YIELD is 1, or is unset and the node has more ranks than cores. */
void mtest_yield_if_crowded(void);

#endif
