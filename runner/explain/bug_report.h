/* A finding as a report to paste into an MPI's tracker. */
#ifndef RUNNER_EXPLAIN_BUG_REPORT_H
#define RUNNER_EXPLAIN_BUG_REPORT_H

#include "runner/values.h"

/* The facts have `cell` and `command`; and `build`, `run` and `output` if there is a reproducer. */
GString *bug_report(const json_t *run, const json_t *finding, const json_t *facts);

#endif
