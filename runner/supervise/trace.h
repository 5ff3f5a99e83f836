/* Launches a bug's trace: a few lines of plain MPI that exit 0 once the bug is gone. */
#ifndef RUNNER_SUPERVISE_TRACE_H
#define RUNNER_SUPERVISE_TRACE_H

#include "runner/known/catalogue.h"
#include "runner/store/traces.h"
#include "runner/supervise/site.h"

/* With the job's variables and launcher options. Sets the result's outcome, message and command.
 * False after an error or an interrupt. */
bool trace_run(const struct site *site, const struct bug *bug, const struct job *job,
               struct trace_result *result, GError **error);

#endif
