#include "runner/patience.h"

#include <string.h>

enum {
    /* A real driver loads kernels and opens peers' memory at their first use. */
    LEAST_SIMULATED_SECONDS = 2,
    LEAST_HARDWARE_SECONDS = 5,
    TIMES_THE_EXPECTED = 20,
    /* A doubtful hang is confirmed by waiting on. A second run could pass, and lose a race. */
    DOUBT_TIMES_THE_LEAST = 6,
    DOUBT_TIMES_THE_SURE = 2,
    /* Cells that are smaller by more than this say little about a cell. */
    LIKE_SIZES = 8,
    PROBE_BYTES = 4000,
};

/* Layouts and device memory can each make a cell a thousand times slower. */
static size_t class_of(const struct cell *cell)
{
    const bool has_layout = strstr(cell->id, "/layout=") || strstr(cell->id, "/filetype=");
    const bool is_on_host =
        strstr(cell->id, "host/odd=host") || strstr(cell->id, "host/odd=reg_host");

    return 2 * has_layout + is_on_host;
}

static bool speaks_for(const struct cost *cost, const struct cell *cell)
{
    return LIKE_SIZES * cost->most_work >= cell_work(cell);
}

/* Those of its test if they are large enough, and else those of its program. */
static const struct cost *cost_of_like_cells(const struct cell *cell)
{
    const struct cost *own = &cell->test->costs[class_of(cell)];

    return speaks_for(own, cell) ? own : &cell->test->job->costs[class_of(cell)];
}

static void add_cost(struct cost *cost, const struct cell *cell, double seconds)
{
    cost->seconds += seconds;
    cost->work += cell_work(cell);
    cost->most_seconds = MAX(cost->most_seconds, seconds);
    cost->most_work = MAX(cost->most_work, cell_work(cell));
}

void patience_learn(const struct cell *cell, double seconds)
{
    add_cost(&cell->test->costs[class_of(cell)], cell, seconds);
    add_cost(&cell->test->job->costs[class_of(cell)], cell, seconds);
}

static struct patience patience_of(double expected, bool has_evidence,
                                   const struct platform *platform, enum stakes stakes)
{
    const bool is_hardware = !platform->simulated && g_strcmp0(platform->gpu, "none") != 0;
    const double least = is_hardware ? LEAST_HARDWARE_SECONDS : LEAST_SIMULATED_SECONDS;
    const double sure = MAX(least, TIMES_THE_EXPECTED * expected);
    const double doubtful = MAX(DOUBT_TIMES_THE_LEAST * least, DOUBT_TIMES_THE_SURE * sure);

    if (stakes == HANG_IS_KNOWN)
        return (struct patience){ sure, sure };
    return (struct patience){ stakes == HANG_IS_ONE_MORE && has_evidence ? sure : doubtful,
                              doubtful };
}

struct patience patience_for_cell(const struct cell *cell, const struct platform *platform,
                                  enum stakes stakes)
{
    const struct cost *cost = cost_of_like_cells(cell);
    const double work = cell_work(cell);
    const double by_probe =
        platform->transfer_seconds * work / cell_work(&(struct cell){ .bytes = PROBE_BYTES });

    if (cost->work == 0)
        return patience_of(by_probe, false, platform, stakes);
    return patience_of(MAX(cost->most_seconds, cost->seconds * work / cost->work),
                       speaks_for(cost, cell), platform, stakes);
}

struct patience patience_for_finish(const struct platform *platform, enum stakes stakes)
{
    /* Ending is only a part of what the probe's launch took. */
    return patience_of(platform->launch_seconds / 4, true, platform, stakes);
}
