/* Which kinds of memory a run may use. */
#ifndef MTEST_KINDS_H
#define MTEST_KINDS_H

#include "gpu/gpu.h"

/* A set has the bit 1 << kind for each member. */
enum {
    MTEST_HOST_ONLY = 1U << GPU_HOST,
    MTEST_MATRIX_KINDS =
        MTEST_HOST_ONLY | 1U << GPU_REG_HOST | 1U << GPU_DEVICE | 1U << GPU_MANAGED,
};

/* Reads "KIND,KIND" or "all". */
unsigned mtest_parse_kinds(const char *text);
/* The set that MTEST_MEMTYPES allows. */
unsigned mtest_allowed_kinds(void);

/* Sets of kinds; 0 where the option was not given. */
struct mtest_kind_options {
    unsigned allowed;
    unsigned both;
    unsigned even;
    unsigned odd;
};

struct mtest_kind_pairs {
    enum gpu_kind even[GPU_MATRIX_KIND_COUNT * GPU_MATRIX_KIND_COUNT];
    enum gpu_kind odd[GPU_MATRIX_KIND_COUNT * GPU_MATRIX_KIND_COUNT];
    size_t count;
    bool gpu_memory_asked;
};

struct mtest_kind_pairs mtest_choose_pairs(const struct mtest_kind_options *memory);

#endif
