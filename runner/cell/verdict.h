/* What became of a cell. */
#ifndef RUNNER_CELL_VERDICT_H
#define RUNNER_CELL_VERDICT_H

#include "runner/cell/id.h"
#include "runner/cell/symptom.h"

enum status {
    STATUS_PASS,
    STATUS_SKIP,
    STATUS_FAIL,
    STATUS_CRASH,
    STATUS_TIMEOUT,
    STATUS_BLOCKED,
    STATUS_PENDING /* no verdict yet; also the number of real statuses */
};

/* Indexed by status, and ended by a null pointer. */
extern const char *const status_names[];

/* STATUS_PENDING if it is no status. */
enum status status_named(const char *name);

static inline bool status_is_failure(enum status status)
{
    return status >= STATUS_FAIL && status <= STATUS_BLOCKED;
}

/* Of the layouts that a cell's ranks drew. All zero if they had no derived datatype. */
struct traits {
    guint64 send, other; /* sets of enum dtp_trait: of send buffers, and of the rest */
    guint64 root;        /* of the root's send buffer */
    guint64 pieces;      /* in the message with the most, rounded down to a power of 2 */
};

/* It borrows what it points to, unless it is from verdict_copy. Text that does not apply is null.
 */
struct verdict {
    enum status status;
    const struct cell_id *id;
    struct symptom symptom;
    struct traits traits;
    guint64 bytes;
    guint64 device_bytes;
    bool counts_device_bytes; /* plain programs do not */
    double seconds;
    guint line; /* its job's number */
    const char *message;
    const char *rerun;
    const char *log;
    const char *known_reason; /* why the failure is set aside */
    const char *bug;          /* its name in the catalogue */
    const char *blocked_by;
    enum status counts_as; /* a blocked cell counts as the one that blocked it */
    const char *near;      /* a cell's id, for a failure outside the cells */
    const GPtrArray *frames;
};

struct verdict *verdict_copy(const struct verdict *verdict);
void verdict_free(void *data);

enum status verdict_counted_status(const struct verdict *verdict);
bool verdict_is_new_failure(const struct verdict *verdict);

struct totals {
    guint64 of[STATUS_PENDING];
    guint64 known;
};

void totals_count(struct totals *totals, const struct verdict *verdict);
guint64 totals_failed(const struct totals *totals);
guint64 totals_new(const struct totals *totals);

#endif
