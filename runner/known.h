/* Known failures: `GLOB STATUS[,STATUS] REASON` on each line. */
#ifndef RUNNER_KNOWN_H
#define RUNNER_KNOWN_H

#include "runner/cell.h"

struct rule {
    char *place;
    char *glob;
    char *reason;
    bool expects[STATUS_PENDING];
};

/* The rules of a file, or none if `path` is null. */
GPtrArray *known_read(const char *path, GError **error);

bool rule_covers(const struct rule *rule, const char *id);
/* The first rule that expects this status of this cell, and its reason; or null. */
const struct rule *known_rule(const GPtrArray *rules, const char *id, enum status status);
const char *known_reason(const GPtrArray *rules, const char *id, enum status status);

/* Equal for rules that excuse the same. */
char *known_digest(const GPtrArray *rules);

#endif
