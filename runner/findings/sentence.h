/* Says a finding in one sentence. */
#ifndef RUNNER_FINDINGS_SENTENCE_H
#define RUNNER_FINDINGS_SENTENCE_H

#include "runner/findings/finding.h"

/* Sets its summary from its other fields. */
void sentence_write(struct finding *finding);

#endif
