/* Known failures: `GLOB STATUS[,STATUS] REASON` on each line. */
#ifndef RUNNER_KNOWN_RULES_H
#define RUNNER_KNOWN_RULES_H

#include "runner/cell/verdict.h"

struct rule {
    char *place;
    char *glob;
    char *reason;
    bool expects[STATUS_PENDING];
};

struct known {
    GPtrArray *rules;
    struct glob_index *index;
};

/* The rules of a file, or none if `path` is null. Null after an error. */
struct known *known_read(const char *path, GError **error);
void known_free(struct known *known);
typedef struct known Known;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Known, known_free)

bool rule_covers(const struct rule *rule, const char *id);
/* The places of the rules that cover the cell, as guint. */
GArray *known_covering(const struct known *known, const char *id);
/* The first rule that expects this status of this cell, and its reason; or null. `known` may be
 * null too. */
const struct rule *known_rule(const struct known *known, const char *id, enum status status);
const char *known_reason(const struct known *known, const char *id, enum status status);

/* Equal for rules that excuse the same. */
char *known_digest(const struct known *known);

#endif
