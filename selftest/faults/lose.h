/* The fault `lose`: the chosen rank's share is missing from a reduction. All ranks take part. */
#ifndef FAULTS_LOSE_H
#define FAULTS_LOSE_H

#include "selftest/faults/call.h"

void gather_shares(struct call *call);
bool lose_share(struct call *call);

#endif
