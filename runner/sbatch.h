/* Writes a Slurm job array of shards, a job that merges them, and a script that submits both. */
#ifndef RUNNER_SBATCH_H
#define RUNNER_SBATCH_H

#include "runner/run.h"

bool sbatch_write(const struct run *run, GError **error);

#endif
