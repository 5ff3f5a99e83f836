/* Decides from the evidence which cells of a test would only kill the job again.
 *
 * A suspicion is the narrowest condition that some dead cells share and that no passed cell meets.
 * Each death widens the suspicion that it fits best, or starts a new one, so unrelated faults in a
 * test stay apart. A suspicion with enough deaths blocks the cells that meet it.
 */
#ifndef RUNNER_SUPERVISE_BLOCKING_H
#define RUNNER_SUPERVISE_BLOCKING_H

#include "runner/known/condition.h"
#include "runner/lists/plan.h"

#define BLOCKING_DEATHS 3

struct suspicion {
    GPtrArray *condition; /* about memory, then about axes */
    guint64 min_bytes;
    unsigned deaths;
    const struct cell *example; /* not a known failure, unless all of them are */
};

/* Takes a cell that cost a launch. Returns the suspicion that now blocks cells, or null.
 * `by_test` keeps an array of suspicions for each test. */
const struct suspicion *blocking_add_death(GHashTable *by_test, const struct cell *cell);

bool suspicion_covers(const struct suspicion *suspicion, const struct cell *cell);
/* "device memory on some rank, op=sum", or "any coordinates". */
char *suspicion_describe(const struct suspicion *suspicion);

#endif
