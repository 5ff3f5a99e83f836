/* Writes a Slurm job array of shards, a job that merges them, and a script that submits both. */
#ifndef RUNNER_BATCH_SBATCH_H
#define RUNNER_BATCH_SBATCH_H

#include "runner/cli/suite.h"
#include "runner/lists/plan.h"

bool sbatch_write(const struct plan *plan, const struct options *options, const struct suite *suite,
                  GError **error);

#endif
