/* How fast the datatype pools fill and check random layouts, and how that grows with size. */
#include <stdio.h>
#include <stdlib.h>

#include "bench/measure.h"
#include "mtest/compat/dtpools.h"

enum { MIB = 1 << 20, MAX_BUFFER = 1 << 30, SEED = 1, RUNS = 3 };
enum { LAYOUTS = 100, LARGE_LAYOUTS = 20, LARGEST_MIB = 64 };

struct object {
    DTP_obj_s obj;
    void *buffer;
    MPI_Aint count;
};

/* Means over the layouts. */
struct cost {
    double seconds;
    double memcpys;
    double buffer_to_payload;
};

static void init_and_check(void *context)
{
    const struct object *o = context;

    bench_require(DTP_obj_buf_init(o->obj, o->buffer, 0, 1, o->count) == DTP_SUCCESS,
                  "DTP_obj_buf_init");
    bench_require(DTP_obj_buf_check(o->obj, o->buffer, 0, 1, o->count) == DTP_SUCCESS,
                  "DTP_obj_buf_check");
}

static struct cost measure(size_t payload, int layouts)
{
    struct object o = { .count = (MPI_Aint)(payload / sizeof(int)) };
    struct cost cost = { 0 };
    DTP_pool_s pool;

    bench_require(DTP_pool_create("MPI_INT", o.count, SEED, &pool) == DTP_SUCCESS,
                  "DTP_pool_create");
    for (int i = 0; i < layouts; i++) {
        bench_require(DTP_obj_create(pool, &o.obj, MAX_BUFFER) == DTP_SUCCESS, "DTP_obj_create");
        o.buffer = bench_allocate(o.obj.DTP_bufsize);
        cost.seconds += bench_best(RUNS, init_and_check, &o) / layouts;
        cost.buffer_to_payload += (double)o.obj.DTP_bufsize / (double)payload / layouts;
        free(o.buffer);
        bench_require(DTP_obj_free(o.obj) == DTP_SUCCESS, "DTP_obj_free");
    }
    bench_require(DTP_pool_free(pool) == DTP_SUCCESS, "DTP_pool_free");
    cost.memcpys = cost.seconds / bench_memcpy_seconds(payload);
    return cost;
}

static void show_size(int mib, struct cost cost)
{
    char measure[64];

    snprintf(measure, sizeof measure, "  ms per MiB of payload at %d MiB", mib);
    bench_show(measure, cost.seconds * 1e3 / mib);
}

int main(int argc, char **argv)
{
    bench_require(MPI_Init(&argc, &argv) == MPI_SUCCESS, "MPI_Init");

    const struct cost small = measure(MIB, LAYOUTS);
    const struct cost large = measure((size_t)LARGEST_MIB * MIB, LARGE_LAYOUTS);

    bench_at_most("Init + check, 100 random layouts of 262,144 ints, in memcpys", small.memcpys,
                  25);
    bench_at_least("Their mean buffer, in payloads", small.buffer_to_payload, 2);
    /* Counting in memcpys of each payload allows for its falling out of the caches. */
    bench_at_most("Linear growth: those memcpys at 64 MiB against 1 MiB",
                  large.memcpys / small.memcpys, 1.5);
    show_size(1, small);
    show_size(LARGEST_MIB, large);
    bench_require(MPI_Finalize() == MPI_SUCCESS, "MPI_Finalize");
    return fflush(stdout) != 0;
}
