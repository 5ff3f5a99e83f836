/* Says a finding in one sentence. */
#ifndef RUNNER_FINDINGS_SENTENCE_H
#define RUNNER_FINDINGS_SENTENCE_H

#include "runner/values.h"

/* Sets its "summary" from its other fields. */
void sentence_write(json_t *finding);

#endif
