/* What the reports say of a run, gathered in one pass over its cells and in bounded memory. */
#ifndef RUNNER_REPORT_DIGEST_H
#define RUNNER_REPORT_DIGEST_H

#include "runner/results.h"

enum { SHOWN_CELLS = 20 };

struct shown_cell {
    enum status status;
    bool known;
    char *id, *message, *rerun;
};

/* Some cells that a report shows as one. */
struct group {
    char *test;
    char *name;
    struct totals totals;
    double seconds;
    char *reason;  /* of its first new failure; else of its first known one; else of a skip */
    GString *news; /* lists the new failures */
    GString *knowns;
    GPtrArray *shown; /* a case's first failures, new ones before known ones */
};

struct digest {
    const json_t *run;
    char *platform;
    struct totals totals;
    guint64 planned_cells_seen;
    guint64 device_cells; /* that passed, and verified a payload in device memory */
    GPtrArray *cases;     /* a test on a memory pair, or a plain program */
    GPtrArray *lines;     /* named by their numbers */
    GHashTable *cases_by_name, *lines_by_name;
    json_t *rechecks; /* the second status, by id */
};

bool digest_open(struct digest *digest, const struct results *results, GError **error);
void digest_take(struct digest *digest, const json_t *cell);
void digest_clear(struct digest *digest);

/* "The run is incomplete: ...", or null. */
char *digest_incomplete(const struct digest *digest);
/* Whether it was asked to stop early, and so still has a verdict. */
bool digest_stopped_in_order(const struct digest *digest);
/* What a second run of this cell showed; "" if there was none. */
const char *digest_recheck_note(const struct digest *digest, const char *id);

guint64 totals_new(const struct totals *totals);
/* Its failed cells, new ones first. */
char *group_listing(const struct group *group);

#endif
