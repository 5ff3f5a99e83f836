/* Tells how the run is going: a line for each test that fails, and on a terminal a moving line as
 * well. */
#ifndef RUNNER_SUPERVISE_PROGRESS_H
#define RUNNER_SUPERVISE_PROGRESS_H

#include "runner/lists/plan.h"

struct progress {
    bool on_terminal, drawn;
    bool names_all; /* otherwise only the tests with a new failure */
    gint64 started, last_shown, interval;
    guint64 cells, cells_done, failed;
    double work_left, work_done; /* in bytes, with an allowance for each cell  */
    const char *test;
};

void progress_start(struct progress *progress, const struct plan *plan,
                    const struct options *options);

/* The rest do nothing for a null pointer. This takes a cell that has just got its status. */
void progress_count(struct progress *progress, const struct cell *cell);
void progress_name(struct progress *progress, const struct test *test);
void progress_tick(struct progress *progress);
/* Call it before anything else is printed. */
void progress_erase(struct progress *progress);

#endif
