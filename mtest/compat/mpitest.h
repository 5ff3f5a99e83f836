/* The names that tests written for MPICH's suite use. */
#ifndef MTEST_COMPAT_MPITEST_H
#define MTEST_COMPAT_MPITEST_H

#include <mpi.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "mtest_common.h"

void MTest_Init(int *argc, char ***argv);
void MTest_Init_thread(int *argc, char ***argv, int required, int *provided);
void MTest_Finalize(int errs);
int MTestReturnValue(int errs);

/* Older tests call MPI_Finalize after MTest_Finalize, which has done so already. */
int mtest_finalize_once(void);
#define MPI_Finalize() mtest_finalize_once()

#endif
