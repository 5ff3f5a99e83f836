/* Notices when an MPI writes into a buffer whose cell has ended. */
#ifndef MTEST_IDLE_H
#define MTEST_IDLE_H

#include "dtp/matrix.h"
#include "mtest/allocation.h"
#include "mtest/verdict.h"

/* An allocation that holds nothing but filler. */
struct mtest_idle_watch {
    char owner[DTP_MAX_ID]; /* the cell; empty if nothing is known of the bytes */
    char name[32];          /* of the buffer */
    size_t offset;          /* of the address that MPI got */
    unsigned char filler;
};

/* Keeps the first damage that it finds, and then ends the watch. */
void mtest_idle_check(const struct mtest_allocation *allocation, struct mtest_idle_watch *watch);
bool mtest_idle_is_damaged(void);
/* Collective, if any rank has damage: fails the cell that owned the buffer. */
void mtest_idle_report(void);
/* How many cells have failed so. */
size_t mtest_idle_failures(void);

#endif
