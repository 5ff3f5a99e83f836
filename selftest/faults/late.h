/* The fault `late`: a one-sided call's data is missing when it is promised. It lands as the next
 * synchronisation of that target begins, or never if the epoch is over. */
#ifndef FAULTS_LATE_H
#define FAULTS_LATE_H

#include "selftest/faults/call.h"

void late_prepare(struct call *call);
bool late_hold_back(struct call *call);

enum reach { COMPLETES_AT_ORIGIN, COMPLETES_AT_TARGET, ENDS_EPOCH };

void late_before_sync(MPI_Win win, int target);
void late_after_sync(MPI_Win win, int target, enum reach reach);

#endif
