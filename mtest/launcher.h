/* What the launcher tells a rank before MPI has started. */
#ifndef MTEST_LAUNCHER_H
#define MTEST_LAUNCHER_H

/* This rank's number on its node, and how many ranks are there; -1 if the launcher does not say. */
int mtest_local_rank(void);
int mtest_local_size(void);

/* Slurm's name for the node, if srun itself started this rank; otherwise null. */
const char *mtest_slurm_node(int rank);

#endif
