/* A finding as a report to paste into an MPI's tracker. */
#ifndef RUNNER_EXPLAIN_BUG_REPORT_H
#define RUNNER_EXPLAIN_BUG_REPORT_H

#include "runner/findings/finding.h"
#include "runner/store/run_info.h"

/* What the report shows beside the finding. */
struct exhibits {
    struct verdict *cell;
    char *command;
    const char *configuration;  /* the MPI's, or null */
    char *build, *run, *output; /* null unless there is a reproducer */
};

/* Takes a copy of the cell. */
void exhibits_show(struct exhibits *exhibits, const struct verdict *cell);
void exhibits_drop_reproducer(struct exhibits *exhibits);
void exhibits_clear(struct exhibits *exhibits);

GString *bug_report(const struct run_info *run, const struct finding *finding,
                    const struct exhibits *exhibits);

#endif
