/* What the tests of gpu/ share. */
#ifndef SELFTEST_UNIT_GPU_TESTING_H
#define SELFTEST_UNIT_GPU_TESTING_H

#include "gpu/sim/sim.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

enum { MIB = 1 << 20, DEVICE_BYTES = 64 * MIB };

#define assert_ok(result) assert_int_equal((result), 0)
#define assert_says(text, words) assert_non_null(strstr((text), (words)))

static inline void set_sim_size(const char *devices, const char *memory)
{
    assert_ok(setenv("MTEST_SIM_DEVICES", devices, 1));
    assert_ok(setenv("MTEST_SIM_MEMORY", memory, 1));
}

static inline int start_core(enum sim_access access)
{
    char message[256];
    set_sim_size("2", "64M");
    return sim_start(access, message, sizeof message) ? 0 : -1;
}

static inline int start_open(void **state)
{
    (void)state;
    return start_core(SIM_OPEN);
}

static inline int start_sealed(void **state)
{
    (void)state;
    return start_core(SIM_SEALED);
}

static inline int stop_core(void **state)
{
    (void)state;
    return sim_stop() == SIM_OK ? 0 : -1;
}

#define OPEN_TEST(test)                                                                            \
    {                                                                                              \
#test " (open)", test, start_open, stop_core, NULL                                         \
    }
#define SEALED_TEST(test)                                                                          \
    {                                                                                              \
#test " (sealed)", test, start_sealed, stop_core, NULL                                     \
    }
#define BOTH_TESTS(test) OPEN_TEST(test), SEALED_TEST(test)

static inline unsigned char peek(const void *address)
{
    unsigned char byte = 0;
    assert_ok(sim_copy(&byte, address, 1));
    return byte;
}

static inline void poke(void *address, unsigned char byte)
{
    assert_ok(sim_copy(address, &byte, 1));
}

/* Memory on device 0 that begins with `first`. */
static inline char *device_memory(size_t size, unsigned char first)
{
    void *memory = NULL;
    assert_ok(sim_alloc(SIM_DEVICE, 0, size, &memory));
    poke(memory, first);
    return memory;
}

static inline size_t used_bytes(int device)
{
    size_t free_bytes = 0, total_bytes = 0;
    assert_ok(sim_memory_info(device, &free_bytes, &total_bytes));
    return total_bytes - free_bytes;
}

#endif
