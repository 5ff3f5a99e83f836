/* MPICH's names for memory of each kind. */
#ifndef MTEST_COMPAT_MTEST_COMMON_H
#define MTEST_COMPAT_MTEST_COMMON_H

#include <stdbool.h>
#include <stddef.h>

typedef enum {
    MTEST_MEM_TYPE__UNSET,
    MTEST_MEM_TYPE__UNREGISTERED_HOST,
    MTEST_MEM_TYPE__REGISTERED_HOST,
    MTEST_MEM_TYPE__DEVICE,
    MTEST_MEM_TYPE__SHARED,
    MTEST_MEM_TYPE__RANDOM,
    MTEST_MEM_TYPE__ALL,
} mtest_mem_type_e;

void MTestAlloc(size_t size, mtest_mem_type_e type, void **hostbuf, void **devbuf, bool zero,
                int device);
void MTestMalloc(size_t size, mtest_mem_type_e type, void **hostbuf, void **devbuf, int device);
void MTestCalloc(size_t size, mtest_mem_type_e type, void **hostbuf, void **devbuf, int device);
void MTestCopyContent(const void *src, void *dst, size_t size, mtest_mem_type_e type);
/* Fails the test if a byte just before or after the buffer was written. */
void MTestFree(mtest_mem_type_e type, void *hostbuf, void *devbuf);

#endif
