/* -batch writes a script that runs each line and keeps its output; checktests judges that. */
#ifndef RUNNER_BATCH_H
#define RUNNER_BATCH_H

#include "runner/run.h"

bool batch_write(struct run *run, GError **error);
/* Makes a results folder with one cell for each line. */
bool batch_check(struct run *run, GError **error);

#endif
