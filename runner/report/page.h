/* report.html */
#ifndef RUNNER_REPORT_PAGE_H
#define RUNNER_REPORT_PAGE_H

#include "runner/report/baseline.h"
#include "runner/report/digest.h"

GString *format_page(const struct digest *digest, const struct baseline *baseline,
                     const json_t *findings, const char *verdict);

#endif
