/* How fast a contiguous buffer is filled and checked, and a reduction's values are made. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "bench/measure.h"
#include "dtp/image.h"

enum { PAYLOAD = 1 << 20, GUARD = 256, ELEMENTS = 16384, FEW_RANKS = 4, MANY_RANKS = 4096 };
enum { FILL_RUNS = 200, REDUCTION_RUNS = 15 };

struct buffer {
    struct dtp_image image;
    unsigned char *bytes;
};

struct array {
    struct dtp_content content;
    void *elements;
};

static void fill_and_check(void *context)
{
    const struct buffer *buffer = context;
    struct dtp_damage damage;

    dtp_image_fill(&buffer->image, buffer->bytes);
    bench_require(dtp_image_check_messages(&buffer->image, buffer->bytes, &damage) &&
                      dtp_image_check_filler(&buffer->image, buffer->bytes, &damage),
                  "the check of a contiguous buffer");
}

static void measure_contiguous(void)
{
    const struct dtp_type *type = dtp_type_find("MPI_INT");
    const struct dtp_run run = { .content = { .type = type, .source = DTP_STREAM } };
    struct dtp_layout layout;

    dtp_layout_contiguous(&layout, type, PAYLOAD / type->extent);

    const struct dtp_message message = { &layout, GUARD, DTP_KEPT, run, run };
    struct buffer buffer = { .image = { .size = PAYLOAD + 2 * GUARD,
                                        .low = GUARD,
                                        .high = GUARD + PAYLOAD,
                                        .messages = &message,
                                        .message_count = 1 },
                             .bytes = bench_allocate(PAYLOAD + 2 * GUARD) };

    bench_at_most("Fill + check, contiguous, 1 MiB, in memcpys",
                  bench_best(FILL_RUNS, fill_and_check, &buffer) / bench_memcpy_seconds(PAYLOAD),
                  3);
    free(buffer.bytes);
}

static void generate(void *context)
{
    const struct array *array = context;

    dtp_generate(&array->content, 0, ELEMENTS, array->elements);
}

static double seconds_per_element(const struct dtp_type *type, enum dtp_op op, int ranks)
{
    struct array array = {
        { .type = type, .source = DTP_REDUCED, .op = op, .rank = ranks - 1, .ranks = ranks },
        bench_allocate(ELEMENTS * type->extent),
    };
    const double seconds = bench_best(REDUCTION_RUNS, generate, &array);

    free(array.elements);
    return seconds / ELEMENTS;
}

static void measure_reductions(void)
{
    char worst[128] = "";
    double worst_ratio = 0;
    double sum = 0;
    int pairs = 0;

    for (enum dtp_op op = 0; op < DTP_OP_COUNT; op++) {
        for (const struct dtp_type *const *type = dtp_types(); *type; type++) {
            if (!dtp_op_allows(op, *type))
                continue;

            const double few = seconds_per_element(*type, op, FEW_RANKS);
            const double ratio = seconds_per_element(*type, op, MANY_RANKS) / few;

            if (ratio > worst_ratio)
                snprintf(worst, sizeof worst, "  the worst op and type: %s of %s",
                         dtp_op_names()[op], (*type)->name);
            worst_ratio = fmax(worst_ratio, ratio);
            sum += few;
            pairs++;
        }
    }
    bench_at_most("Expected reduction per element, 4,096 ranks against 4", worst_ratio, 2);
    puts(worst);
    bench_show("  ns per element on 4 ranks, mean of all ops and types", sum / pairs * 1e9);
}

int main(void)
{
    measure_contiguous();
    measure_reductions();
    return fflush(stdout) != 0;
}
