/* A user's known failures: `GLOB [CLAUSE...] SYMPTOM[,SYMPTOM] REASON` on each line. */
#ifndef RUNNER_KNOWN_RULES_H
#define RUNNER_KNOWN_RULES_H

#include "runner/known/pattern.h"

struct rule {
    char *place;
    char *glob;
    struct pattern pattern;
    char *reason;
};

struct known {
    bool takes_bugs; /* those that the catalogue recognises are known too */
    GPtrArray *rules;
    struct glob_index *index;
};

/* Takes the value of -known, which may be null. Null after an error. */
struct known *known_read(const char *value, GError **error);
void known_free(struct known *known);
typedef struct known Known;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Known, known_free)

/* Whatever its symptom. */
bool rule_covers(const struct rule *rule, const struct verdict *verdict);
/* The places of the rules whose globs match the id, as guint. */
GArray *known_candidates(const struct known *known, const char *id);
/* The first rule that excuses the failure, or null. `known` may be null in these two. */
const struct rule *known_rule(const struct known *known, const struct verdict *failure);
/* Whether a rule foresees this status for a cell that has not run. */
bool known_foresees(const struct known *known, const char *id, enum status status);

/* Equal for rules that excuse the same. */
char *known_digest(const struct known *known);

#endif
