/* A condition and the failures that are expected under it, as rules and the catalogue write them:
 * `FACT=A,B FACT!=C FACT>=N  SYMPTOM[:DETAIL],...`. docs/known-failures.md has the language. */
#ifndef RUNNER_KNOWN_PATTERN_H
#define RUNNER_KNOWN_PATTERN_H

#include "runner/known/condition.h"

struct pattern {
    GPtrArray *condition;
    GArray *expected;
    char *text; /* as it was written, with single blanks */
};

/* Takes clauses, then one word of symptoms, and moves past them. Call pattern_clear afterwards. */
bool pattern_read(struct pattern *pattern, char *const **words, GError **error);
void pattern_clear(struct pattern *pattern);

/* Whether some failure with this status is expected. */
bool pattern_expects_status(const struct pattern *pattern, enum status status);
/* With no clause and no kind of symptom, as every rule of the first release was. */
bool pattern_is_only_statuses(const struct pattern *pattern);
bool pattern_names_symptom(const struct pattern *pattern, enum mtest_symptom kind);
bool pattern_expects(const struct pattern *pattern, const struct verdict *failure);
bool pattern_matches(const struct pattern *pattern, const struct verdict *failure);

/* The words that pattern_read takes for them. */
char *clause_word(const struct clause *clause);
char *symptom_word(const struct verdict *failure);

#endif
