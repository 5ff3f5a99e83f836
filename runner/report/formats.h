/* The reports that CI systems read. */
#ifndef RUNNER_REPORT_FORMATS_H
#define RUNNER_REPORT_FORMATS_H

#include "runner/report/digest.h"

GString *format_junit(const struct digest *digest);
GString *format_tap(const struct digest *digest);
GString *format_mpich_xml(const struct digest *digest, bool closed);

#endif
