/* What can be said of a cell, and held against one. Blocking, findings and known failures all
 * speak this language. */
#ifndef RUNNER_KNOWN_CONDITION_H
#define RUNNER_KNOWN_CONDITION_H

#include "runner/cell/id.h"

/* A fact is the name of an axis, or one of these. */
#define FACT_MEMORY "memory" /* each kind of memory that the cell uses */
#define FACT_PAIR "pair"     /* "EVEN/ODD" */
#define FACT_BYTES "bytes"   /* of the payload */
/* The value of an axis that an id leaves out. */
#define DEFAULT_VALUE "default"

enum relation { IS_ONE_OF, AT_LEAST };

struct clause {
    char *fact;
    enum relation relation;
    GPtrArray *values;
    guint64 number;
};

/* A condition is an array of clauses, which must all hold. */
GPtrArray *condition_new(void);
/* Returns the new clause's array of values, for the caller to fill. */
GPtrArray *condition_add(GPtrArray *condition, const char *fact);
void condition_add_least(GPtrArray *condition, const char *fact, guint64 number);
void condition_add_copy(GPtrArray *condition, const struct clause *clause);

/* The first about this fact, or null. */
const struct clause *condition_clause(const GPtrArray *condition, const char *fact);
bool conditions_are_equal(const GPtrArray *one, const GPtrArray *other);

bool clause_holds(const struct clause *clause, const struct cell_id *id);
bool condition_holds(const GPtrArray *condition, const struct cell_id *id);

#endif
