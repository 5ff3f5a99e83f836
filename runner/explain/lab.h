/* Experiments on one finding. A point is the id of a cell like its example, as its program spells
 * it. The lab owns all points, and equal ones are the same pointer. */
#ifndef RUNNER_EXPLAIN_LAB_H
#define RUNNER_EXPLAIN_LAB_H

#include "mtest/protocol.h"
#include "runner/findings/evidence.h"
#include "runner/findings/finding.h"

enum outcome {
    PASSES,
    FAILS,   /* in the finding's way */
    UNKNOWN, /* skipped, failed in another way, or out of time */
};

struct lab;

/* What runs the cells. */
struct apparatus {
    /* Runs points with one rank count, and hands each verdict to lab_record. */
    void (*run)(struct lab *lab, const GPtrArray *points, void *data);
    bool (*has_time)(void *data);
    void *data;
};

struct lab_axis {
    char *name;
    GPtrArray *values;     /* in order */
    bool first_is_implied; /* ids leave it out */
};

/* A random layout that a rank drew. */
struct lab_draw {
    const struct cell_id *point;
    guint seat;
    char shape[MTEST_SHAPE_MAX];
};

struct lab {
    struct apparatus apparatus;
    const struct finding *finding;
    const struct evidence *evidence; /* the run's, or null */
    GHashTable *points;              /* by text */
    GHashTable *verdicts;            /* by point */
    GPtrArray *draws;                /* of struct lab_draw */
    GPtrArray *axes;                 /* "even" stands for both sides */
    guint experiments;
};

struct lab lab_new(struct apparatus apparatus, const struct finding *finding);
void lab_clear(struct lab *lab);

void lab_add_value(struct lab *lab, const char *axis, const char *value, bool is_implied);
/* Null if the test lacks it. */
const struct lab_axis *lab_axis(const struct lab *lab, const char *name);

const struct cell_id *lab_point(struct lab *lab, const char *text);
/* The point with one axis changed, or left out if the value is null. Another type keeps the
 * payload. */
const struct cell_id *lab_vary(struct lab *lab, const struct cell_id *point, const char *axis,
                               const char *value);
const struct cell_id *lab_vary_number(struct lab *lab, const struct cell_id *point,
                                      const char *axis, guint64 number);

bool lab_has_time(const struct lab *lab);
/* Runs those of the points that have not run, in one launch unless they end it. */
void lab_run(struct lab *lab, const GPtrArray *points);
/* Runs the point alone, unless it has run. */
enum outcome lab_try(struct lab *lab, const struct cell_id *point);
void lab_record(struct lab *lab, const struct cell_id *point, const struct verdict *verdict);
void lab_record_draw(struct lab *lab, const struct cell_id *point, guint seat, const char *shape);
/* Null if it has not run. */
const struct verdict *lab_verdict(const struct lab *lab, const struct cell_id *point);
void lab_forget(struct lab *lab, const struct cell_id *point);

#endif
