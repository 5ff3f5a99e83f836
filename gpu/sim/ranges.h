/* Hands out pieces of [0, size), lowest first, so that what was just freed is soon reused. */
#ifndef GPU_SIM_RANGES_H
#define GPU_SIM_RANGES_H

#include <stdbool.h>
#include <stddef.h>

struct sim_range {
    size_t start;
    size_t size;
};

/* Starts as { .size = N }. */
struct sim_ranges {
    size_t size;
    size_t top;             /* everything from here up is free */
    struct sim_range *gaps; /* free below top: sorted, and never adjacent */
    size_t gap_count;
    size_t gap_capacity; /* above `taken`, so that a return cannot fail */
    size_t taken;
};

bool sim_ranges_take(struct sim_ranges *ranges, size_t size, size_t *start);
void sim_ranges_return(struct sim_ranges *ranges, size_t start, size_t size);
void sim_ranges_destroy(struct sim_ranges *ranges);

#endif
