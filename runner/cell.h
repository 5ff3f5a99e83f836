/* Cells, their ids and their statuses. */
#ifndef RUNNER_CELL_H
#define RUNNER_CELL_H

#include <glib.h>
#include <stdbool.h>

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

static inline bool status_is_failure(enum status status)
{
    return status >= STATUS_FAIL && status <= STATUS_BLOCKED;
}

struct test;

/* A run may hold a million of these. */
struct cell {
    struct test *test;
    guint64 bytes; /* as listed */
    guint32 index; /* within its test, as the program counts */
    guint8 status; /* an enum status */
    guint8 losses; /* how often its verdict failed to arrive */
    guint8 wave;   /* under -budget, cells run wave by wave */
    bool known;
    char id[];
};

struct cell *cell_new(const char *id);

/* What it costs to run, counted in bytes of payload. */
static inline double cell_work(const struct cell *cell)
{
    return (double)cell->bytes + 65536;
}

/* The test's name: all before "/np=". */
char *id_test(const char *id);
/* The "key=value" parts after the name. */
char **id_axes(const char *id);
/* Its count times its type's extent; 0 if it has no count. */
guint64 id_bytes(const char *id);
/* Of a base type by name; that of an int if there is no such type. */
guint64 type_extent(const char *name);
bool id_has_axis(const char *id, const char *key_and_value);

#endif
