/* What a matrix test calls. A test says what each buffer holds before and after, then makes its
 * call inside `while (mtest_round(c))`. The library allocates, fills and compares. */
#ifndef MTEST_MTEST_H
#define MTEST_MTEST_H

#include <mpi.h>

#include "dtp/matrix.h"
#include "gpu/gpu.h"
#include "mtest/features.h"

/* Tests and cells */

/* Every test has the axes memory pair, type, size, position and allocation. These add more. */
enum mtest_axis {
    MTEST_AXIS_OP = 1 << 0,
    MTEST_AXIS_ROOT = 1 << 1,
    MTEST_AXIS_IN_PLACE = 1 << 2,
    MTEST_AXIS_BUFFERS = 1 << 3, /* a rank's two buffers in different kinds of memory */
    MTEST_AXIS_COMM = 1 << 4,
    MTEST_AXIS_LAYOUT = 1 << 5,  /* with the op axis, all buffers share one layout */
    MTEST_NO_PLACEMENT = 1 << 6, /* takes position and allocation away */
};

enum mtest_form { MTEST_BLOCKING, MTEST_NONBLOCKING };

struct mtest_cell {
    const char *id;
    enum mtest_form form;
    const struct dtp_type *base;
    size_t count; /* base elements in one message */
    MPI_Op op;    /* set by the first buffer */
    bool in_place;

    MPI_Comm comm; /* returns its errors */
    int rank;
    int size;
    int root;
    bool is_root;

    int round;
    int rounds;          /* a test may raise it before the first round, alike on all ranks */
    MPI_Request request; /* for the call under test */
    MPI_Status status;   /* spoilt before each round */
};

struct mtest {
    const char *name;
    void (*run)(struct mtest_cell *c);
    unsigned axes;
    enum mtest_form form;
    const struct dtp_axis *own_axes; /* ended by one with no name; read them with mtest_is */
    int min_ranks;
};

/* Runs the tests, which one with no name ends. Returns the exit status. */
int mtest_main(int argc, char **argv, const struct mtest *tests);

/* Whether the cell has this value on this axis. */
bool mtest_is(const struct mtest_cell *c, const char *axis, const char *value);

/* Checks the buffers of the round that ended, and fills them for the next. False when the rounds
 * are over, or when any rank cannot go on. */
bool mtest_round(struct mtest_cell *c);

/* Data. It differs with the cell and the round. */

struct mtest_data {
    enum { MTEST_SENT, MTEST_SHARE, MTEST_REDUCED, MTEST_IDLE, MTEST_ANYTHING } what;
    int from;
    int to;
    int ranks;
    size_t first; /* skips this many messages */
};

/* What one rank sends to another. */
struct mtest_data mtest_sent(int from, int to);
/* One rank's input to a reduction over `ranks`. */
struct mtest_data mtest_share(int rank, int ranks);
/* The shares of ranks 0 through `last`, reduced by the cell's op. */
struct mtest_data mtest_reduced(int last, int ranks);
/* Data that no other buffer has, for memory that the call must leave alone. */
struct mtest_data mtest_idle(void);
/* For a result that the standard leaves undefined. */
struct mtest_data mtest_anything(void);

/* Buffers. A buffer is a row of blocks, and a block is any number of messages. */

struct mtest_buf {
    const char *name; /* a test may change this and the kind before the first round */
    enum gpu_kind kind;

    void *ptr; /* set by the first round */
    MPI_Datatype type;
    MPI_Count count;    /* items of `type` in one message */
    const void *counts; /* items of `type` in each block; set by the first round */
};

struct mtest_buf *mtest_send_buffer(struct mtest_cell *c);
struct mtest_buf *mtest_recv_buffer(struct mtest_cell *c);

/* Each appends a block. The call must keep it; must write it; must turn one into the other. */
void mtest_holds(struct mtest_buf *buf, size_t messages, struct mtest_data data);
void mtest_gets(struct mtest_buf *buf, size_t messages, struct mtest_data data);
void mtest_changes(struct mtest_buf *buf, size_t messages, struct mtest_data before,
                   struct mtest_data after);

/* A send buffer that holds one message, and a receive buffer that gets one. */
struct mtest_buf *mtest_input(struct mtest_cell *c, struct mtest_data data);
struct mtest_buf *mtest_output(struct mtest_cell *c, struct mtest_data data);

/* Makes `send` MPI_IN_PLACE. Its messages become what `recv` holds at first, from that block on. */
void mtest_in_place(struct mtest_buf *send, struct mtest_buf *recv, size_t block);

/* Checks. Any thread may call them. */

/* Fails the cell unless the call succeeds. Its value says whether it did. */
#define MTEST_MPI(call) mtest_check_mpi(call, #call)
bool mtest_check_mpi(int code, const char *call);

/* Makes a collective call in the cell's form, and completes it. */
#define MTEST_COLLECTIVE(c, Call, Icall, ...)                                                      \
    ((c)->form == MTEST_BLOCKING ? MTEST_MPI(MPI_##Call(__VA_ARGS__))                              \
                                 : MTEST_MPI(MPI_##Icall(__VA_ARGS__, &(c)->request)) &&           \
                                       MTEST_MPI(MPI_Wait(&(c)->request, MPI_STATUS_IGNORE)))

void mtest_expect(const char *what, long long found, long long expected);
void mtest_expect_status(const MPI_Status *status, int source, int tag, const struct mtest_buf *buf,
                         size_t messages);
__attribute__((format(printf, 1, 2))) void mtest_fail(const char *format, ...);
/* Skips the cell on all ranks. Call it before the first round. */
__attribute__((format(printf, 1, 2))) void mtest_skip(const char *format, ...);

#endif
