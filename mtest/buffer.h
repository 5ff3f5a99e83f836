/* A buffer as a test has described it. */
#ifndef MTEST_BUFFER_H
#define MTEST_BUFFER_H

#include "dtp/image.h"
#include "mtest/pool.h"
#include "mtest/protocol.h"
#include "mtest/setting.h"

/* A sparse layout has its halves this far apart, or where that costs no RAM, the second. */
#define MTEST_SPARSE_BYTES ((size_t)4 << 20)
#define MTEST_FAR_BYTES (((size_t)4 << 30) + MTEST_SPARSE_BYTES)

/* One message's place in a buffer. */
struct mtest_slot {
    size_t block;
    enum dtp_fate fate;
    bool starts_wrong; /* as the complement of `after`, so that a missed write shows */
    struct mtest_data before;
    struct mtest_data after;
};

struct mtest_typed_layout {
    struct dtp_layout layout;
    MPI_Datatype type;
    MPI_Datatype extra; /* that of MPI_BOTTOM, or one that took a freed type's place; or null */
};

/* Tests get a pointer to the first member. */
struct mtest_buffer {
    struct mtest_buf buf;
    struct mtest_buffer *next;
    const struct mtest_setting *setting;
    size_t number; /* within the cell */
    bool in_place;
    bool sends; /* only this rank's own call reads it */
    enum { MTEST_SIGNIFICANT, MTEST_POINTER_IGNORED, MTEST_ALL_IGNORED } significance;

    /* A partner is filled and checked with its owner, and the test does not see it. It holds the
     * end of the owner's message, or all of its messages packed. */
    struct mtest_buffer *partner;
    enum { MTEST_OWNER, MTEST_REST, MTEST_CARRIER } role;

    enum mtest_shape shape;
    enum mtest_side side;   /* whose random layout it has */
    size_t distance;        /* between the halves of a sparse layout, or 0 */
    size_t count;           /* elements in a message */
    size_t elements_before; /* those of the same message that another buffer holds */
    size_t elements_after;
    struct mtest_typed_layout *shapes; /* one, or one for each block */
    size_t shape_count;

    struct mtest_slot *slots;
    size_t slot_count;
    size_t block_count;

    struct mtest_allocation allocation;
    size_t offset; /* of `ptr` in the allocation */
    size_t calls;
    size_t call_stride; /* each call has all slots, this many bytes after the call before */
    struct dtp_image image;
    struct dtp_message *messages; /* one for each call and slot */
    void *arrays;                 /* the counts, displacements and types */
    int round;                    /* whose data the image holds */
    enum { MTEST_UNTOUCHED, MTEST_FILLED, MTEST_WIPED } content; /* of the allocation */
    char layout_text[256]; /* of the first random layout; ready for a signal handler */
};

/* The current cell's buffers. Safe in a signal handler. */
struct mtest_buffer *mtest_buffers(void);
/* Forgets them, once their memory is returned. */
void mtest_buffers_forget(void);

/* Gives a buffer of one plain message another number of elements. */
void mtest_buffer_resize(struct mtest_buffer *buffer, size_t count);
/* Gives the owner a partner with no blocks. */
struct mtest_buffer *mtest_buffer_add_partner(struct mtest_buffer *owner, enum gpu_kind kind,
                                              enum mtest_shape shape, size_t count);

/* A key that no other buffer of any rank has. */
uint64_t mtest_buffer_key(const struct mtest_buffer *buffer, uint64_t key);

/* Lays out the blocks, and sets the kind and size of the allocation. False if a count or a
 * displacement passes what the call can take. */
bool mtest_buffer_arrange(struct mtest_buffer *buffer);
/* Of an arranged buffer: whether its sparse messages would overlap. */
bool mtest_buffer_halves_meet(const struct mtest_buffer *buffer);
/* Sets the image's contents for a round. */
void mtest_buffer_compose(struct mtest_buffer *buffer, int round);

#endif
