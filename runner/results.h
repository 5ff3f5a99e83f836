/* The results folder: run.json, cells.jsonl and logs/. */
#ifndef RUNNER_RESULTS_H
#define RUNNER_RESULTS_H

#include "runner/cell.h"
#include "runner/probe.h"

#include <jansson.h>
#include <stdio.h>

/* One line of cells.jsonl. Text that is null is left out. */
struct verdict {
    enum status status;
    guint64 bytes;
    double seconds;
    const char *message;
    const char *rerun;
    const char *log;
    const char *known_reason;
    const char *blocked_by;
    const GPtrArray *frames;
};

struct totals {
    guint64 of[STATUS_PENDING];
    guint64 known;
};

struct results {
    char *folder;
    FILE *journal;
    json_t *run;
    unsigned logs;
    struct totals totals;
};

/* Makes the folder, and writes a run.json that says the run is not complete. */
bool results_open(struct results *results, const struct options *options,
                  const struct platform *platform, guint64 planned, GError **error);
bool results_append(struct results *results, const char *id, const struct verdict *verdict,
                    GError **error);
/* Returns the log's path from the folder, or null. */
char *results_save_log(struct results *results, const char *text, GError **error);
bool results_finish(struct results *results, const struct platform *platform, bool complete,
                    GError **error);
void results_clear(struct results *results);

/* Hands over each cell of a folder's cells.jsonl. */
bool results_read(const char *folder, void (*take)(json_t *cell, void *data), void *data,
                  GError **error);

guint64 totals_failed(const struct totals *totals);

#endif
