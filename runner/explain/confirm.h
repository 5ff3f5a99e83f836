/* Writes a point's reproducer, and builds and runs it. */
#ifndef RUNNER_EXPLAIN_CONFIRM_H
#define RUNNER_EXPLAIN_CONFIRM_H

#include "runner/explain/lab.h"

/* If it fails as the finding does, adds `build`, `run` and `output` to the facts and returns null.
 * Otherwise it leaves no repro.c, and returns why. */
char *confirm_reproducer(const struct lab *lab, const json_t *point, const char *folder,
                         json_t *facts);

#endif
