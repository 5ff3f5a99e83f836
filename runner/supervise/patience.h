/* Decides how long a silent cell is waited for, where the user has given no limit. */
#ifndef RUNNER_SUPERVISE_PATIENCE_H
#define RUNNER_SUPERVISE_PATIENCE_H

#include "runner/base/process.h"
#include "runner/lists/plan.h"

/* Whether calling a hang too early could turn the run red. */
enum stakes {
    HANG_IS_KNOWN,
    HANG_IS_ONE_MORE, /* the run has a new one already */
    HANG_IS_THE_FIRST,
};

/* What things have taken on this machine. All zero is empty. */
struct experience {
    bool is_hardware;
    double transfer_seconds; /* the probe's quickest */
    double launch_seconds;   /* the probe's, up to its last transfer */
    GHashTable *costs;
};

void experience_clear(struct experience *experience);
/* Takes a cell that ran to its end. */
void patience_learn(struct experience *experience, const struct cell *cell, double seconds);

struct patience patience_for_cell(struct experience *experience, const struct cell *cell,
                                  enum stakes stakes);
/* From a launch's last cell to its end. */
struct patience patience_for_finish(const struct experience *experience, enum stakes stakes);

#endif
