/* Runs make for a list. */
#ifndef RUNNER_LISTS_BUILD_H
#define RUNNER_LISTS_BUILD_H

#include "runner/lists/line.h"

/* Makes the line's target, or else its program. Returns what went wrong, or null. */
char *build_line(const struct list_line *line);

#endif
