/* Runs one cell, from allocation to verdict. */
#ifndef MTEST_CELL_H
#define MTEST_CELL_H

#include "mtest/setting.h"
#include "mtest/verdict.h"

struct mtest_attempt {
    const struct mtest *test;
    const struct mtest_setting *setting; /* with its id, plan and coordinates */
    uint64_t seed;
    unsigned stall_seconds;
    bool survives_touches;
};

/* Collective. */
void mtest_cell_run(struct mtest_attempt attempt, struct mtest_verdict *verdict);

/* Frees all that is kept between cells. Collective. */
void mtest_cells_end(void);

#endif
