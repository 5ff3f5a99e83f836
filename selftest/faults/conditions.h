/* Conditions that a fault can hide behind. They come from the call alone, as an MPI's would. */
#ifndef FAULTS_CONDITIONS_H
#define FAULTS_CONDITIONS_H

#include "selftest/faults/call.h"

/* For a reduction, and collective: do the results of ranks 0 and 1 lie in memory such as
 * "device/host"? It asks CUDA's driver, if that is loaded. */
bool has_memory_pair(const struct call *call, const char *pair);
/* Whether its datatype has a "vector", "subarray" or "indexed" in it. */
bool has_constructor(const struct region *region, const char *name);

#endif
