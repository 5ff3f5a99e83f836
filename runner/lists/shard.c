#include "runner/lists/shard.h"

/* A launch takes about as long as this much payload. */
#define LAUNCH_WORK 64e6
/* Neighbouring cells stay together, which keeps the launches' selections short. */
#define LONGEST_STRETCH 16
#define STRETCHES_PER_SHARD 256

struct dealer {
    double *loads;
    guint64 shards, own, taker;
    guint64 stretch, dealt;
    const struct test *test;
};

static bool deal(const struct cell *cell, void *data)
{
    struct dealer *dealer = data;

    if (cell->test != dealer->test || dealer->dealt == dealer->stretch) {
        for (guint64 shard = 0; shard < dealer->shards; shard++) {
            if (dealer->loads[shard] < dealer->loads[dealer->taker])
                dealer->taker = shard;
        }
        dealer->test = cell->test;
        dealer->dealt = 0;
    }
    dealer->dealt++;
    dealer->loads[dealer->taker] +=
        job_is_matrix(cell->test->job) ? work_of(cell->bytes) : LAUNCH_WORK;
    return dealer->taker == dealer->own;
}

void shard_keep(struct plan *plan, guint64 shard, guint64 shards)
{
    g_autofree double *loads = g_new0(double, shards);
    struct dealer dealer = {
        .loads = loads,
        .shards = shards,
        .own = shard - 1,
        .stretch = CLAMP(plan->selected / shards / STRETCHES_PER_SHARD, 1, LONGEST_STRETCH),
    };

    plan_filter(plan, deal, &dealer);
}
