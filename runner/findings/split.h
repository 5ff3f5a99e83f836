/* Tells apart faults that have the same symptom. */
#ifndef RUNNER_FINDINGS_SPLIT_H
#define RUNNER_FINDINGS_SPLIT_H

#include "runner/findings/evidence.h"

/* Arrays of failures. A part is split off only if a simple rule explains it without exception, and
 * too well to be chance. */
GPtrArray *split_failures(const struct evidence *evidence, const GPtrArray *failures);

#endif
