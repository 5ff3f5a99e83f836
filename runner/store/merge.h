/* Joins the shards of a run into one results folder. */
#ifndef RUNNER_STORE_MERGE_H
#define RUNNER_STORE_MERGE_H

#include "runner/store/results.h"

/* The result is incomplete if a shard is missing or is itself incomplete. */
bool merge_shards(struct results *results, struct options *options, GError **error);

#endif
