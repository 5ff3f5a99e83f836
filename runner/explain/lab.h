/* Runs experiments on one finding: cells like its example, from the same list line. */
#ifndef RUNNER_EXPLAIN_LAB_H
#define RUNNER_EXPLAIN_LAB_H

#include "runner/explain/point.h"
#include "runner/run.h"

enum outcome {
    PASSES,
    FAILS,   /* in the finding's way */
    UNKNOWN, /* skipped, failed in another way, or out of time */
};

struct lab {
    struct run *run;
    const struct job *job;
    const json_t *finding;
    gint64 deadline;
    json_t *verdicts; /* by id, with the job's suffix */
    json_t *shapes;   /* those that the ranks drew, as keys */
    json_t *values;   /* of each axis, in order; "" stands for the one that ids leave out */
    json_t *implied;  /* the name of that one */
    guint experiments;
};

void lab_open(struct lab *lab, struct run *run, const struct job *job, const json_t *finding,
              gint64 deadline);
/* Asks the program for the axes of this point's test. */
bool lab_learn_axes(struct lab *lab, const json_t *point);
void lab_clear(struct lab *lab);

bool lab_has_time(const struct lab *lab);
/* Runs those of the points that have not run, in one launch unless they end it. All have one np. */
void lab_run(struct lab *lab, const json_t *points);
void lab_forget(struct lab *lab, const json_t *point);
/* Runs the point alone, unless it has run. */
enum outcome lab_try(struct lab *lab, const json_t *point);
/* Null if it has not run. */
const json_t *lab_verdict(const struct lab *lab, const json_t *point);

/* How long one experiment may be silent. */
guint64 lab_time_limit(const struct lab *lab, const json_t *point);

#endif
