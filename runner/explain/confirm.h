/* Writes a point's reproducer, and builds and runs it. */
#ifndef RUNNER_EXPLAIN_CONFIRM_H
#define RUNNER_EXPLAIN_CONFIRM_H

#include "runner/explain/bug_report.h"
#include "runner/explain/trials.h"

/* Takes a point that has run. If its reproducer fails as the lab's finding does, puts both into the
 * exhibits and returns null. Otherwise it leaves no repro.c, and returns why. */
char *confirm_reproducer(struct trials *trials, struct lab *lab, const struct cell_id *point,
                         const char *folder, struct exhibits *exhibits);

#endif
