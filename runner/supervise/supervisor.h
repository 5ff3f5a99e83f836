/* Runs a plan's pending cells: runs, rechecks, experiments and planted faults all come here. */
#ifndef RUNNER_SUPERVISE_SUPERVISOR_H
#define RUNNER_SUPERVISE_SUPERVISOR_H

#include "runner/store/run_info.h"
#include "runner/supervise/assignment.h"

/* Returns what cut the work short, if anything did. STOP_ERROR comes with an error. */
enum stop supervise(struct assignment assignment, GError **error);

#endif
