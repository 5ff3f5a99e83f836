/* The axes of a test, and what a cell's coordinates mean on this rank. */
#ifndef MTEST_AXES_H
#define MTEST_AXES_H

#include "dtp/layout.h"
#include "mtest/mtest.h"
#include "mtest/options.h"

enum mtest_position { MTEST_INSIDE, MTEST_AT_BASE, MTEST_ON_ELEMENT, MTEST_SLICE };

/* A cell with what only the library reads. Tests get a pointer to the first member. */
struct mtest_setting {
    struct mtest_cell cell;
    const struct dtp_plan *plan;
    const struct dtp_cell *coordinates;
    uint64_t key;
    enum dtp_op op;
    int group;
    enum gpu_kind send_kind;
    enum gpu_kind recv_kind;
    enum mtest_position position;
    bool fresh;
    bool random_send;
    bool random_recv;
    bool one_layout;
    enum dtp_direction direction;
    MPI_Datatype base_type;
};

void mtest_plan(const struct mtest *test, const struct mtest_options *options, int np,
                struct dtp_plan *plan);

/* Fills in the rest from the id, the plan and the coordinates. Collective. */
void mtest_setting_resolve(struct mtest_setting *setting, uint64_t seed);

#endif
