/* The bugs that have been traced. known/catalogue.txt describes its own format. */
#ifndef RUNNER_KNOWN_CATALOGUE_H
#define RUNNER_KNOWN_CATALOGUE_H

#include "runner/cell/bug.h"
#include "runner/cli/options.h"
#include "runner/cli/suite.h"
#include "runner/known/pattern.h"

/* Text that does not apply is null. */
struct bug {
    struct bug_label label;
    GArray *patterns; /* any of them will do */
    char *program;    /* the trace's */
    unsigned ranks;
    GPtrArray *arguments;
    char *heap; /* how it damages the process, so that it can strike later cells */
    char *wide; /* why many cells meet its condition and pass */
};

struct catalogue {
    GPtrArray *bugs;
    GHashTable *by_test;
};

/* Null after an error. It is empty if `path` is null. */
struct catalogue *catalogue_read(const char *path, GError **error);
/* The one that -catalogue chooses. */
struct catalogue *catalogue_open(const struct options *options, const struct suite *suite,
                                 GError **error);
void catalogue_free(struct catalogue *catalogue);
typedef struct catalogue Catalogue;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Catalogue, catalogue_free)

/* Those whose conditions can hold in this test, in the catalogue's order. */
const GPtrArray *catalogue_bugs_in(const struct catalogue *catalogue, const char *test);

/* Its condition holds, whatever became of the cell. */
bool bug_covers(const struct bug *bug, const struct verdict *verdict);
/* And the cell has its symptom. */
bool bug_matches(const struct bug *bug, const struct verdict *failure);
/* Under any of its conditions. */
bool bug_has_status(const struct bug *bug, enum status status);
bool bug_has_symptom(const struct bug *bug, enum mtest_symptom kind);
/* For a cell that has not run. With STATUS_PENDING, whatever the symptom. */
bool bug_may_strike(const struct bug *bug, const struct cell_id *id, enum status status);

#endif
