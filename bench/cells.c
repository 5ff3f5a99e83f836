/* A matrix program that passes messages round a ring. At the end each rank prints "peak", its peak
 * memory, and the bytes that the buffers of its largest cell span. */
#include <stdio.h>

#include "bench/measure.h"
#include "mtest/buffer.h"

static size_t largest_cell;

static void ring(struct mtest_cell *c)
{
    const int next = (c->rank + 1) % c->size;
    const int previous = (c->rank + c->size - 1) % c->size;
    const struct mtest_buf *in = mtest_input(c, mtest_sent(c->rank, next));
    const struct mtest_buf *out = mtest_output(c, mtest_sent(previous, c->rank));

    while (mtest_round(c)) {
        size_t bytes = 0;

        MTEST_MPI(MPI_Sendrecv(in->ptr, in->count, in->type, next, 0, out->ptr, out->count,
                               out->type, previous, 0, c->comm, MPI_STATUS_IGNORE));
        for (const struct mtest_buffer *buffer = mtest_buffers(); buffer; buffer = buffer->next)
            bytes += buffer->image.high - buffer->image.low;
        if (bytes > largest_cell)
            largest_cell = bytes;
    }
}

int main(int argc, char **argv)
{
    static const struct mtest tests[] = {
        { .name = "bench/ring", .run = ring, .axes = MTEST_AXIS_LAYOUT },
        { 0 },
    };
    const int status = mtest_main(argc, argv, tests);

    return printf("peak\t%zu\t%zu\n", bench_peak_bytes(), largest_cell) < 0 || status != 0;
}
