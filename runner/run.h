/* The state of one run, and the one way in which a cell gets its verdict. */
#ifndef RUNNER_RUN_H
#define RUNNER_RUN_H

#include "runner/plan.h"
#include "runner/progress.h"
#include "runner/results.h"
#include "runner/transcript.h"

struct run {
    struct options options;
    struct suite suite;
    GPtrArray *lines;
    GPtrArray *known;
    struct plan plan;
    struct launcher launcher;
    struct platform platform;
    struct results results;
    struct progress progress;
    char *rerun;   /* a command that lacks only -only= */
    GError *error; /* once it is set, the run has no verdict and stops */
};

/* Journals the verdict, adding what is known about it and its rerun command. That command runs
 * `rerun_cell`, or the cell itself if this is null. */
void run_record(struct run *run, struct cell *cell, struct verdict verdict,
                const struct cell *rerun_cell);
/* Records a cell as not run because of `cause`, which has its verdict already. */
void run_block(struct run *run, struct cell *cell, const struct cell *cause, const char *message);

/* Keeps a launch's command, ending and output, then `appendix`. Returns the log's name, or null. */
char *run_save_log(struct run *run, const struct command *command, const struct ending *ending,
                   const struct transcript *output, const char *appendix);

bool run_goes_on(const struct run *run);
void run_clear(struct run *run);

#endif
