/* The cells that passed, and those that failed anew, in a form that is quick to compare. */
#ifndef RUNNER_FINDINGS_EVIDENCE_H
#define RUNNER_FINDINGS_EVIDENCE_H

#include "runner/cell/verdict.h"

/* A set of an axis's values is a mask of 64 bits. Value 0 is the one that ids leave out. */
enum { EVEN_AXIS, ODD_AXIS, MOST_AXES = 40, MOST_VALUES = 64 };

struct sample {
    guint32 test;
    guint32 blocked; /* cells that were not run because of this one */
    guint64 bytes;
    struct cell_id *id; /* of a failure */
    guint8 values[MOST_AXES];
};

/* The failures with one status, symptom and bug. */
struct cluster {
    enum status status;
    struct symptom symptom; /* of the first */
    GPtrArray *failures;
    char *bug; /* or null */
};

struct evidence {
    GPtrArray *tests;  /* their names */
    GPtrArray *passes; /* for each test, an array of samples */
    GPtrArray *axes;   /* their names */
    GPtrArray *values[MOST_AXES];
    GPtrArray *clusters;
    GHashTable *test_numbers, *clusters_by_key, *failures_by_id;
};

void evidence_open(struct evidence *evidence);
void evidence_take(struct evidence *evidence, const struct verdict *verdict);
void evidence_clear(struct evidence *evidence);

#endif
