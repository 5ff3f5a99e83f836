/* cells.jsonl and rechecks.jsonl: one JSON object on each line. */
#ifndef RUNNER_JOURNAL_H
#define RUNNER_JOURNAL_H

#include "runner/cell.h"
#include "runner/values.h"

#include <stdio.h>

#define CELLS_FILE "cells.jsonl"
#define RECHECKS_FILE "rechecks.jsonl"
#define KNOWN_FILE "known-rules.txt"

/* Text that is null is left out. */
struct verdict {
    enum status status;
    guint64 bytes;
    guint64 device_bytes;
    bool counts_device_bytes; /* plain programs and those of the first release do not */
    double seconds;
    guint line;
    const char *message;
    const char *rerun;
    const char *log;
    const char *known_reason;
    const struct cell *blocked_by;
    const struct cell *near; /* for a failure outside the cells */
    const GPtrArray *frames;
};

json_t *journal_cell(const char *id, const struct verdict *verdict);
/* False, with errno set, if it could not. */
bool journal_append(FILE *journal, const json_t *cell);

/* Hands over each cell. A last line with no end was torn by a kill, and does not count. If
 * `whole_bytes` is not null, it gets the length without that line. */
typedef bool cell_reader(json_t *cell, void *data, GError **error);
bool journal_read(const char *folder, const char *file, cell_reader *take, void *data,
                  off_t *whole_bytes, GError **error);

/* STATUS_PENDING if it is no status. */
enum status status_named(const char *name);
enum status status_of(const json_t *cell);
/* A blocked cell counts as the one that it names. */
enum status counted_status_of(const json_t *cell);

#endif
