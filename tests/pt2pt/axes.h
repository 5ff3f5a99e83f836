/* The axes that the point-to-point tests share, and what their values mean. */
#ifndef TESTS_PT2PT_AXES_H
#define TESTS_PT2PT_AXES_H

#include <string.h>

#include "mtest/mtest.h"

enum {
    TAG = 1225,
    PT2PT_AXES = MTEST_AXIS_BUFFERS | MTEST_AXIS_LAYOUT | MTEST_AXIS_LARGE,
};

#define PEER_AXIS MTEST_OWN_AXIS("peer", true, "next", "self")
#define ARRIVAL_AXIS MTEST_OWN_AXIS("arrival", true, "any", "expected", "unexpected")
/* For a call that cannot tell the sender when its receive is posted. */
#define UNEXPECTED_AXIS MTEST_OWN_AXIS("arrival", true, "any", "unexpected")
#define MATCH_AXIS MTEST_OWN_AXIS("match", false, "exact", "any_source", "any_tag", "any")
#define ROOM_AXIS MTEST_OWN_AXIS("room", false, "exact", "larger")
/* For a call of whose status the standard says nothing certain. */
#define STATUS_AXIS MTEST_OWN_AXIS("status", true, "ignored", "checked")

/* Not mtest_is: some programs have no test with the axis. */
static inline bool has(const struct mtest_cell *c, const char *axis, const char *value)
{
    return strcmp(mtest_value(c, axis), value) == 0;
}

/* The rank `step` places on in a ring, or this one in a cell that sends to itself. */
static inline int neighbor(const struct mtest_cell *c, int step)
{
    return has(c, "peer", "self") ? c->rank : (c->rank + c->size + step) % c->size;
}

static inline int source_to_match(const struct mtest_cell *c, int source)
{
    return has(c, "match", "any_source") || has(c, "match", "any") ? MPI_ANY_SOURCE : source;
}

static inline int tag_to_match(const struct mtest_cell *c)
{
    return has(c, "match", "any_tag") || has(c, "match", "any") ? MPI_ANY_TAG : TAG;
}

/* Appends the cell's spare room to a buffer of one message. Returns the count to receive. */
static inline MPI_Count add_room(const struct mtest_cell *c, struct mtest_buf *out)
{
    const size_t spare = has(c, "room", "larger");
    const MPI_Count count = (MPI_Count)(1 + spare) * out->count;

    mtest_holds(out, spare, mtest_idle());
    if (count > INT_MAX && !c->large)
        mtest_skip("the receive's count passes INT_MAX");
    return count;
}

#endif
