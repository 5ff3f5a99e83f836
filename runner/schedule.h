/* Decides what runs when. */
#ifndef RUNNER_SCHEDULE_H
#define RUNNER_SCHEDULE_H

#include "runner/run.h"

/* Runs every pending cell, unless the run is stopped. */
void schedule_run(struct run *run);
/* Runs the job's cells that are due. */
void schedule_run_job(struct run *run, const struct job *job);

#endif
