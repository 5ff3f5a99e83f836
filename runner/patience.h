/* Decides how long a silent cell is waited for, where the user has given no limit. */
#ifndef RUNNER_PATIENCE_H
#define RUNNER_PATIENCE_H

#include "runner/plan.h"
#include "runner/platform.h"
#include "runner/process.h"

/* Whether calling a hang too early could turn the run red. */
enum stakes {
    HANG_IS_KNOWN,
    HANG_IS_ONE_MORE, /* the run has a new one already */
    HANG_IS_THE_FIRST,
};

/* Takes a cell that ran to its end. */
void patience_learn(const struct cell *cell, double seconds);

struct patience patience_for_cell(const struct cell *cell, const struct platform *platform,
                                  enum stakes stakes);
/* From a launch's last cell to its end. */
struct patience patience_for_finish(const struct platform *platform, enum stakes stakes);

#endif
