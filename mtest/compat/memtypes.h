/* Between MPICH's memory types and our kinds. */
#ifndef MTEST_COMPAT_MEMTYPES_H
#define MTEST_COMPAT_MEMTYPES_H

#include <stdint.h>

#include "gpu/gpu.h"
#include "mtest/compat/mtest_common.h"

/* Draws a kind for `random`. */
enum gpu_kind mtest_kind_of(mtest_mem_type_e type);
mtest_mem_type_e mtest_memtype_of(enum gpu_kind kind);
mtest_mem_type_e mtest_parse_memtype(const char *word);

/* Counts round and round a set of kinds, which must not be empty. */
enum gpu_kind mtest_nth_kind(unsigned kinds, uint64_t n);

#endif
