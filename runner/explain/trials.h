/* A lab's apparatus on a real MPI: runs its points from the list line of the finding's example. */
#ifndef RUNNER_EXPLAIN_TRIALS_H
#define RUNNER_EXPLAIN_TRIALS_H

#include "runner/explain/lab.h"
#include "runner/supervise/site.h"

#include <stdio.h>

struct trials {
    struct site *site;
    FILE *journal;
    GError *error; /* once it is set, no more run */
    const struct job *job;
    gint64 deadline;
};

struct apparatus trials_apparatus(struct trials *trials);
/* Whether anything but the deadline has ended them. */
bool trials_are_stopped(const struct trials *trials);

/* Asks the program for the axes of this point's test. */
bool trials_learn_axes(const struct trials *trials, struct lab *lab, const struct cell_id *point);
/* How long one experiment may be silent. */
guint64 trials_time_limit(const struct trials *trials, const struct lab *lab,
                          const struct cell_id *point);

#endif
