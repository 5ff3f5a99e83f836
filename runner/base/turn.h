/* Under -jobs each launch has a thread, but only one thread runs at a time: the others are waiting
 * for their processes. So the runner's data needs no locks, and a fork finds the heap at rest. */
#ifndef RUNNER_BASE_TURN_H
#define RUNNER_BASE_TURN_H

#include <glib.h>

/* A thread takes the turn as it starts, and gives it up only to wait. */
void turn_take(void);
void turn_give(void);
void turn_await(GCond *news);

#endif
