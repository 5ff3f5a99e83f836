/* A launch's verdicts on their way to the ledger. Some wait for the launch's end: those that need
 * a trace, and those that an earlier cell's damage to the heap may have caused. */
#ifndef RUNNER_SUPERVISE_DOCKET_H
#define RUNNER_SUPERVISE_DOCKET_H

#include "runner/supervise/retrial.h"

struct docket {
    struct ledger *ledger;
    const struct job *job;
    GPtrArray *retrials; /* the job's */
    GPtrArray *waiting;
    GHashTable *by_cell;
    GPtrArray *damaging;        /* the bugs that may have damaged the ranks so far */
    GHashTable *doubted;        /* cells that failed after such damage, and so run again */
    const struct cell *toucher; /* the latest in which the CPU touched device memory, or null */
    char *log;                  /* the name that a failure has taken for the launch's, or null */
};

struct docket docket_new(struct ledger *ledger, const struct job *job, GPtrArray *retrials);
void docket_clear(struct docket *docket);

/* Records the verdict, or keeps a copy. A crash is always kept, since its backtrace may follow. */
void docket_add(struct docket *docket, struct cell *cell, struct verdict verdict);
/* For a failure that comes after the cell's verdict was recorded. */
void docket_add_late(struct docket *docket, struct cell *cell, struct verdict verdict);
/* The copy that waits, or null. */
struct verdict *docket_find(const struct docket *docket, const struct cell *cell);
/* Once the launch is over. */
void docket_settle(struct docket *docket, const char *log);

/* A bug of this MPI that may have damaged the ranks, or null. It may launch traces. */
const struct bug *docket_damage(const struct docket *docket);

#endif
