/* A comparison on the console and on a page. */
#ifndef RUNNER_REPORT_COMPARE_H
#define RUNNER_REPORT_COMPARE_H

#include "runner/report/comparison.h"
#include "runner/report/report.h"

/* All of -compare. */
enum exit_status compare_runs(const struct options *options);

/* For a run's own reports. Each does nothing if the comparison is all zero. */
void baseline_print(const struct comparison *comparison);
void baseline_add_to_page(const struct comparison *comparison, GString *html);

#endif
