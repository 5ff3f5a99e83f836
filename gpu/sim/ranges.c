#include "gpu/sim/ranges.h"

#include <stdlib.h>
#include <string.h>

static bool reserve_gap(struct sim_ranges *ranges)
{
    if (ranges->taken + 1 < ranges->gap_capacity)
        return true;
    const size_t capacity = 2 * ranges->gap_capacity + 64;
    struct sim_range *gaps = realloc(ranges->gaps, capacity * sizeof *gaps);
    if (!gaps)
        return false;
    ranges->gaps = gaps;
    ranges->gap_capacity = capacity;
    return true;
}

static struct sim_range remove_gap(struct sim_ranges *ranges, size_t index)
{
    struct sim_range *slot = &ranges->gaps[index];
    const struct sim_range gap = *slot;
    memmove(slot, slot + 1, (--ranges->gap_count - index) * sizeof *slot);
    return gap;
}

bool sim_ranges_take(struct sim_ranges *ranges, size_t size, size_t *start)
{
    if (!reserve_gap(ranges))
        return false;
    size_t index = 0;
    while (index < ranges->gap_count && ranges->gaps[index].size < size)
        index++;
    if (index < ranges->gap_count) {
        struct sim_range *gap = &ranges->gaps[index];
        *start = gap->start;
        gap->start += size;
        gap->size -= size;
        if (gap->size == 0)
            remove_gap(ranges, index);
    } else if (size <= ranges->size - ranges->top) {
        *start = ranges->top;
        ranges->top += size;
    } else {
        return false;
    }
    ranges->taken++;
    return true;
}

void sim_ranges_return(struct sim_ranges *ranges, size_t start, size_t size)
{
    struct sim_range *gaps = ranges->gaps;
    size_t end = start + size, index = 0;
    while (index < ranges->gap_count && gaps[index].start < start)
        index++;
    if (index < ranges->gap_count && gaps[index].start == end)
        end += remove_gap(ranges, index).size;
    if (index > 0 && gaps[index - 1].start + gaps[index - 1].size == start)
        start = remove_gap(ranges, --index).start;

    if (end == ranges->top) {
        ranges->top = start;
    } else {
        memmove(&gaps[index + 1], &gaps[index], (ranges->gap_count++ - index) * sizeof *gaps);
        gaps[index] = (struct sim_range){ start, end - start };
    }
    ranges->taken--;
}

void sim_ranges_destroy(struct sim_ranges *ranges)
{
    free(ranges->gaps);
    *ranges = (struct sim_ranges){ 0 };
}
