/* Faults whose harm shows only after the call, in what it leaves behind. */
#ifndef FAULTS_AFTERMATH_H
#define FAULTS_AFTERMATH_H

#include "selftest/faults/call.h"

bool deliver_twice(struct call *call);

/* The first notes the result's place; the second writes there as the next cell begins. */
bool linger(struct call *call);
void linger_strike(void);

/* These three need -gpu=sim-cuda. The second stops taking memory at 40 MiB. */
bool hoard_memory(struct call *call);
bool cache_memory(struct call *call);
bool wreck_context(struct call *call);

#endif
