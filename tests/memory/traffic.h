/* Plain traffic, for tests in which the memory is the point. */
#ifndef TESTS_MEMORY_TRAFFIC_H
#define TESTS_MEMORY_TRAFFIC_H

#include "mtest/mtest.h"

enum { MEMORY_AXES = MTEST_NO_TYPE | MTEST_NO_PLACEMENT };

/* One count for each of an MPI's usual paths: eager, rendezvous, and a mapped allocation. */
extern const size_t traffic_counts[];
#define CALL_AXIS MTEST_OWN_AXIS("call", true, "sendrecv", "bcast", "allreduce")
extern const struct dtp_axis traffic_axes[];

/* A broadcast's root has no `out`, and the other ranks have no `in`. */
struct traffic {
    struct mtest_buf *in;
    struct mtest_buf *out;
};

static inline int next_rank(const struct mtest_cell *c)
{
    return (c->rank + 1) % c->size;
}

static inline int previous_rank(const struct mtest_cell *c)
{
    return (c->rank + c->size - 1) % c->size;
}

/* Describes the buffers of the cell's call, for three rounds. */
struct traffic traffic_describe(struct mtest_cell *c);
void traffic_move(const struct mtest_cell *c, struct traffic traffic);
void traffic_rounds(struct mtest_cell *c, struct traffic traffic);
/* All of it, for a test that changes nothing. */
void traffic_run(struct mtest_cell *c);

/* Gives each buffer a half of the test's own memory. */
void traffic_lend(struct traffic traffic, void *memory, size_t size);

#endif
