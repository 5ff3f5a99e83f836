/* A buffer as a test has described it. */
#ifndef MTEST_BUFFER_H
#define MTEST_BUFFER_H

#include "dtp/image.h"
#include "mtest/axes.h"
#include "mtest/pool.h"

/* One message's place in a buffer. */
struct mtest_slot {
    size_t block;
    enum dtp_fate fate;
    bool starts_wrong; /* as the complement of `after`, so that a missed write shows */
    struct mtest_data before;
    struct mtest_data after;
};

/* Tests get a pointer to the first member. */
struct mtest_buffer {
    struct mtest_buf buf;
    struct mtest_buffer *next;
    const struct mtest_setting *setting;
    size_t number; /* within the cell */
    bool in_place;
    struct dtp_layout layout;

    struct mtest_slot *slots;
    size_t slot_count;
    size_t block_count;

    struct mtest_allocation allocation;
    size_t offset; /* of `ptr` in the allocation */
    struct dtp_image image;
    struct dtp_message *messages; /* one for each slot */
    int *counts;
};

/* The current cell's buffers. Safe in a signal handler. */
struct mtest_buffer *mtest_buffers(void);
/* Forgets them, once their memory is returned. */
void mtest_buffers_forget(void);

/* Lays out the blocks, and sets the kind and size of the allocation. False if a count passes what
 * the call can take. */
bool mtest_buffer_arrange(struct mtest_buffer *buffer);
/* Sets the image's contents for a round. */
void mtest_buffer_compose(struct mtest_buffer *buffer, int round);

#endif
