/* Runs one cell, from allocation to verdict. */
#ifndef MTEST_CELL_H
#define MTEST_CELL_H

#include "mtest/setting.h"
#include "mtest/verdict.h"

/* Collective. The setting has its id, plan and coordinates. */
void mtest_cell_run(const struct mtest *test, struct mtest_setting *setting, uint64_t seed,
                    struct mtest_verdict *verdict);

/* Frees all that is kept between cells. Collective. */
void mtest_cells_end(void);

#endif
