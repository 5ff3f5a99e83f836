/* Known-failure rules against a run: which are stale, and which would describe its failures. */
#ifndef RUNNER_REPORT_KNOWN_FILE_H
#define RUNNER_REPORT_KNOWN_FILE_H

#include "runner/known/rules.h"
#include "runner/report/digest.h"

struct rule_use {
    struct known *known;
    guint8 *uses;
};

/* A file that has gone since the run has no rules. */
void rule_use_open(struct rule_use *use, const char *path);
void rule_use_take(struct rule_use *use, const struct verdict *verdict);
/* Writes the stale rules to stale-rules.txt, unless the folder is null. If verbose, prints some. */
bool rule_use_report(const struct rule_use *use, const char *folder, bool verbose, GError **error);
void rule_use_clear(struct rule_use *use);

/* No rule that it writes matches a cell that passed. */
bool rules_write(const struct digest *digest, const char *folder, const char *path, GError **error);

#endif
