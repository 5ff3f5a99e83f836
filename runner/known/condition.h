/* What can be said of a cell, and held against one. Blocking, findings and known failures all
 * speak this language. */
#ifndef RUNNER_KNOWN_CONDITION_H
#define RUNNER_KNOWN_CONDITION_H

#include "runner/cell/verdict.h"

/* A fact is the name of an axis, or one of these. */
#define FACT_MEMORY "memory" /* each kind of memory that the cell uses */
#define FACT_PAIR "pair"     /* "EVEN/ODD" */
#define FACT_BYTES "bytes"   /* of the payload */
#define FACT_TEST "test"
#define FACT_BUG "bug"
/* These are known only once the cell has run. */
#define FACT_TRAIT "trait"
#define FACT_SEND_TRAIT "send_trait"
#define FACT_RECV_TRAIT "recv_trait"
#define FACT_ROOT_TRAIT "root_trait"
#define FACT_PIECES "layout_pieces"
/* The value of an axis that an id leaves out. */
#define DEFAULT_VALUE "default"

enum relation { IS_ONE_OF, IS_NONE_OF, AT_LEAST, AT_MOST };

struct clause {
    char *fact;
    enum relation relation;
    GPtrArray *values; /* globs */
    guint64 number;
};

/* A condition is an array of clauses, which must all hold. */
GPtrArray *condition_new(void);
/* Returns the new clause's array of values, for the caller to fill. */
GPtrArray *condition_add(GPtrArray *condition, const char *fact);
struct clause *condition_add_clause(GPtrArray *condition, const char *fact, enum relation relation,
                                    guint64 number);
void condition_add_copy(GPtrArray *condition, const struct clause *clause);

/* The first about this fact, or null. */
const struct clause *condition_clause(const GPtrArray *condition, const char *fact);
bool conditions_are_equal(const GPtrArray *one, const GPtrArray *other);

/* Of a cell that has not run, whose layouts have no traits that a clause could rely on. */
bool clause_holds(const struct clause *clause, const struct cell_id *id);
bool condition_holds(const GPtrArray *condition, const struct cell_id *id);
/* The same, but its layouts may turn out to have any traits. */
bool condition_may_hold(const GPtrArray *condition, const struct cell_id *id);
bool condition_may_hold_in(const GPtrArray *condition, const char *test);
bool clause_holds_for(const struct clause *clause, const struct verdict *cell);
bool condition_holds_for(const GPtrArray *condition, const struct verdict *verdict);

#endif
