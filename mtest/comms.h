/* The communicators that cells run on. Each is made once, and all calls are collective. */
#ifndef MTEST_COMMS_H
#define MTEST_COMMS_H

#include <mpi.h>
#include <stdbool.h>

enum mtest_comm_shape { MTEST_WORLD, MTEST_REVERSED, MTEST_SPLIT, MTEST_INTER, MTEST_COMM_SHAPES };

MPI_Comm mtest_comm(enum mtest_comm_shape shape);
/* Tells the groups of one shape apart, so that each has its own data. */
int mtest_comm_group(enum mtest_comm_shape shape);

/* A failed call can leave messages behind, which a later cell must not receive. */
void mtest_comms_retire(void);
/* Whether retired communicators will soon have to be freed. */
bool mtest_comms_are_spent(void);
/* Local. Fails the cell if a message waits there. */
void mtest_comm_check_empty(MPI_Comm comm);
void mtest_comms_free(void);

#endif
