/* -write-known: one rule for each of a run's findings, known ones too. */
#ifndef RUNNER_REPORT_RULE_DRAFTS_H
#define RUNNER_REPORT_RULE_DRAFTS_H

#include <glib.h>
#include <stdbool.h>

bool rules_write(const char *folder, const char *platform, const char *path, GError **error);

#endif
