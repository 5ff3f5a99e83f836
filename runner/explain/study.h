/* The work on one finding: from its example to its reproducer and its report. */
#ifndef RUNNER_EXPLAIN_STUDY_H
#define RUNNER_EXPLAIN_STUDY_H

#include "runner/explain/bug_report.h"
#include "runner/explain/trials.h"
#include "runner/store/results.h"

/* What all studies share. */
struct grounds {
    const struct results *results;
    const struct evidence *evidence;
    const struct plan *plan;
    GHashTable *verdicts;      /* the run's, by id, for study_cells */
    const char *configuration; /* the MPI's, or null */
    struct trials *trials;
};

struct study;

/* Adds the ids of the cells that a study of this finding may take up. */
void study_cells(const struct finding *finding, GPtrArray *ids);

struct study *study_new(const struct grounds *grounds, struct finding *finding, guint number);
void study_free(void *data);

/* These two end by the trials' deadline, apart from a reproducer's run, and write the report. */
void study_example(struct study *study);
/* What kept the example from a reproducer, such as a bug's whims or an axis that cannot be written,
 * may not hold for the finding's other cells. Takes the next of them. */
void study_another(struct study *study);
/* Whether it has no reproducer, and a cell that may give one. */
bool study_has_another(const struct study *study);

#endif
