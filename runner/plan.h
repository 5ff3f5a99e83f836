/* The cells that a run has selected, by list line and by test. */
#ifndef RUNNER_PLAN_H
#define RUNNER_PLAN_H

#include "runner/cell.h"
#include "runner/options.h"
#include "runner/testlist.h"

/* What some cells with one class of layout and memory have taken. */
struct cost {
    double seconds, work; /* in all */
    double most_seconds, most_work;
};

enum { COST_CLASSES = 4 };

struct job {
    const struct list_line *line;
    const struct list_line *profile;
    guint number;  /* among all lines and profiles, selected or not */
    char *unbuilt; /* why there is no program */
    bool is_matrix;
    bool by_id;    /* its cells need not be in the matrix, and none is ever blocked */
    bool restarts; /* its program takes -restarts */
    guint64 time_limit;
    bool limit_is_given; /* by the user, so that nothing shortens it */
    char *id;            /* made from the line */
    char *suffix;        /* the line's own axes, which follow each id that a matrix program gives */
    GPtrArray *tests;
    struct cost costs[COST_CLASSES]; /* kept by patience.c */
};

struct test {
    struct job *job;
    char *name;
    GPtrArray *cells; /* in running order */
    guint counts[STATUS_PENDING + 1];
    guint known;
    GPtrArray *suspicions;           /* kept by blocking.c */
    struct cost costs[COST_CLASSES]; /* kept by patience.c */
};

struct plan {
    GPtrArray *jobs;
    GHashTable *cells; /* by id */
    guint64 selected;  /* cells, those of other shards included */
    guint64 digest;    /* of their ids */
};

/* Builds what is missing, and asks each matrix program for its cells. Unless it is null, `wanted`
 * holds the only ids that may run. An empty selection is an error. */
bool plan_make(struct plan *plan, const GPtrArray *lines, const GPtrArray *profiles,
               GHashTable *wanted, const struct options *options, GError **error);
/* A plan of one job like `model`, with these cells of one test. The ids lack the job's suffix. */
void plan_make_named(struct plan *plan, const struct job *model, const struct list_line *line,
                     const GPtrArray *ids);
/* Asks about each cell in running order, and drops those that are not kept. */
void plan_filter(struct plan *plan, bool (*keep)(const struct cell *cell, void *data), void *data);
void cell_set_status(struct cell *cell, enum status status, bool known);
void plan_clear(struct plan *plan);

/* The cell of this job that its program calls `id`, or null. */
struct cell *plan_find(const struct plan *plan, const struct job *job, const char *id);

/* Adds a cell that stands for a failure of the job outside its cells. It belongs to no test. */
struct cell *plan_add_outside(struct plan *plan, const struct job *job, const char *phase);

bool plan_has_matrix(const struct plan *plan);
bool plan_has_pending(const struct plan *plan);
bool plan_has_file_tests(const struct plan *plan);
void plan_print(const struct plan *plan);

#endif
