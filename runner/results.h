/* The results folder: who may write it, run.json, the journal and logs/. */
#ifndef RUNNER_RESULTS_H
#define RUNNER_RESULTS_H

#include "runner/journal.h"
#include "runner/options.h"

struct totals {
    guint64 of[STATUS_PENDING];
    guint64 known;
};

struct results {
    char *folder;
    bool is_read_only;
    FILE *lock;
    FILE *journal;
    json_t *run;
    unsigned logs;
    struct totals totals;
};

/* A folder's run.json, or null. */
json_t *results_load_run(const char *folder, GError **error);

/* Makes the folder of -results, or a new one, with an empty journal. `run` begins as incomplete. */
bool results_create(struct results *results, const struct options *options, GError **error);
/* Takes the folder that the mode names, or with -results a copy of it, and loads `run`. */
bool results_open(struct results *results, const struct options *options, GError **error);
/* Copies the known-failures file, unless the path is null. */
bool results_keep_known(const struct results *results, const char *path, GError **error);
/* Hands over the cells so far, and prepares to append more. */
bool results_continue(struct results *results, cell_reader *take, void *data, GError **error);

bool results_append(struct results *results, const json_t *cell, GError **error);
/* Returns the log's path from the folder, or null. */
char *results_save_log(struct results *results, const char *text, GError **error);
bool results_save_run(struct results *results, GError **error);
bool results_mark_explained(struct results *results, GError **error);
/* Closes the journal. `stopped` says why the run is incomplete, and is null if it is not. */
bool results_finish(struct results *results, const char *stopped, GError **error);
void results_clear(struct results *results);

void totals_count(struct totals *totals, const json_t *cell);
guint64 totals_failed(const struct totals *totals);

#endif
