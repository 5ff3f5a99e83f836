/* Groups a run's new failures by likely cause. */
#ifndef RUNNER_FINDINGS_GROUPING_H
#define RUNNER_FINDINGS_GROUPING_H

#include "runner/findings/evidence.h"
#include "runner/findings/finding.h"

/* An array of findings, the largest first. */
GPtrArray *findings_of(const struct evidence *evidence);

#endif
