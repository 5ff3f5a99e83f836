/* A run from its lists to its last cell: a new one, one that is resumed, or a rerun of failures. */
#ifndef RUNNER_EXECUTE_H
#define RUNNER_EXECUTE_H

#include "runner/run.h"

/* Each sets run->error if it fails. */
bool execute_plan(struct run *run);
bool execute_probe(struct run *run);
/* After the probe: is it the MPI and the back end of the open results? */
bool execute_check_platform(struct run *run);
/* Probes, and makes the results folder or takes up the earlier one. */
bool execute_prepare(struct run *run);
void execute_run(struct run *run);

/* What MPICH's report says of each job, by its number. */
json_t *execute_lines(const struct run *run);

#endif
