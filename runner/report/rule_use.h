/* A user's rules against a run: which are stale, and which are so wide that they could hide a bug.
 */
#ifndef RUNNER_REPORT_RULE_USE_H
#define RUNNER_REPORT_RULE_USE_H

#include "runner/known/rules.h"

struct rule_use {
    const struct known *known;
    struct tally *tallies; /* one for each rule */
};

void rule_use_open(struct rule_use *use, const struct known *known);
void rule_use_take(struct rule_use *use, const struct verdict *verdict);
/* Writes stale-rules.txt and wide-rules.txt, unless the folder is null. Prints the widest rules,
 * and if verbose some stale ones. */
bool rule_use_report(const struct rule_use *use, const char *folder, bool verbose, GError **error);
void rule_use_clear(struct rule_use *use);

#endif
