/* The fault `trespass`: an exclusive lock keeps nobody out. The faulty rank is the intruder, and a
 * rank that locks its own window waits in its next receive until the intruder has been there. */
#ifndef FAULTS_TRESPASS_H
#define FAULTS_TRESPASS_H

#include "selftest/faults/call.h"

/* Whether this lock is to be shared. The ranks are those of MPI_COMM_WORLD. */
bool trespass_begin(int target);
void trespass_end(void);
bool trespass_wait(struct call *call);

#endif
