/* Splits a plan into parts of like cost. Each part comes out the same on every node. */
#ifndef RUNNER_LISTS_SHARD_H
#define RUNNER_LISTS_SHARD_H

#include "runner/lists/plan.h"

/* Keeps part `shard` of `shards`, counted from 1. */
void shard_keep(struct plan *plan, guint64 shard, guint64 shards);

#endif
