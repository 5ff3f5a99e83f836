/* The state of one run, and the one way in which a cell gets its verdict. */
#ifndef RUNNER_RUN_H
#define RUNNER_RUN_H

#include "runner/plan.h"
#include "runner/probe.h"
#include "runner/progress.h"
#include "runner/results.h"
#include "runner/transcript.h"

struct run {
    struct options options;
    struct suite suite;
    GPtrArray *lines;
    GPtrArray *profiles;
    GPtrArray *known;
    struct plan plan;
    struct launcher launcher;
    struct platform platform;
    struct results results;
    struct progress progress;
    char *rerun;              /* a command that lacks only -only= */
    gint64 started, deadline; /* the second is 0 if there is none */
    bool has_new_hang;
    guint8 wave;         /* the cells up to this one are due */
    const char *stopped; /* "budget" or "stopfile", once that has cut the run short */
    FILE *aside;         /* while it is open, verdicts go there and not to the journal */
    json_t
        *verdicts; /* these two, unless null, collect those verdicts by id, and the shapes drawn */
    json_t *shapes;
    GError *error; /* once it is set, the run has no verdict and stops */
};

/* Journals the verdict, adding what is known about it and its rerun command. */
void run_record(struct run *run, struct cell *cell, struct verdict verdict);
/* Records a cell as not run because of `cause`, which has its verdict already. */
void run_block(struct run *run, struct cell *cell, const struct cell *cause, const char *message);

/* Keeps a launch's command, ending and output, then `appendix`. Returns the log's name, or null. */
char *run_save_log(struct run *run, const struct command *command, const struct ending *ending,
                   const struct transcript *output, const char *appendix);

bool run_goes_on(const struct run *run);
/* Stops the run if its budget is spent or its stop file is there. */
bool run_may_start(struct run *run);

/* Whether the cell is pending, and in a wave that has come. */
bool run_wants(const struct run *run, const struct cell *cell);
bool run_wants_job(const struct run *run, const struct job *job);

void run_clear(struct run *run);

#endif
