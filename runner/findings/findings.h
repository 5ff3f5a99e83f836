/* Groups a run's new failures by likely cause. docs/findings.md describes a finding's fields. */
#ifndef RUNNER_FINDINGS_FINDINGS_H
#define RUNNER_FINDINGS_FINDINGS_H

#include "runner/findings/evidence.h"

#define FINDINGS_FILE "findings.json"

/* An array, the largest finding first. */
json_t *findings_of(const struct evidence *evidence);

#endif
