/* What a supervisor is given: a plan, a deadline and a place for the verdicts. */
#ifndef RUNNER_SUPERVISE_ASSIGNMENT_H
#define RUNNER_SUPERVISE_ASSIGNMENT_H

#include "runner/known/rules.h"
#include "runner/store/journal.h"
#include "runner/supervise/progress.h"
#include "runner/supervise/recognition.h"

/* Only `verdict` is needed. */
struct sink {
    verdict_reader *verdict;
    /* Keeps a launch's output, under a new name if that is null. Returns the name, or null after an
     * error. */
    char *(*log)(const char *name, const char *text, void *data, GError **error);
    /* Takes the choices that drew a layout, in a cell that was asked for by id. */
    void (*shape)(const char *id, const char *choices, guint seat, void *data);
    void *data;
};

/* All after the sink may be zero. */
struct assignment {
    struct site *site;
    struct plan *plan;
    struct sink sink;
    gint64 deadline; /* on the monotonic clock */
    const struct known *known;
    struct progress *progress;
    struct recognition *recognition;
    bool breadth_first;   /* a few cells of each test before the rest of any */
    bool blocks;          /* cells that would only kill the job again are not run */
    bool shares_launches; /* between the lines of a program that defines run() */
    bool has_failed;      /* already, so that a hang called too early would not change that */
};

#endif
