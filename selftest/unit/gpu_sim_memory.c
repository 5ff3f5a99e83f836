/* The software GPU's allocations, and its seal. */
#include "gpu/gpu.h"
#include "selftest/unit/gpu_testing.h"

#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

static void addresses_return_and_are_never_zeroed(void **state)
{
    (void)state;
    char *first = device_memory(100, 0), found[100];
    struct sim_allocation before, after;
    assert_true(sim_find(first + 99, &before));
    assert_false(sim_find(first + 100, &after));
    void *again = first;
    for (int round = 0; round < 300; round++) {
        assert_ok(sim_copy(again, (char[100]){ 0 }, 100));
        assert_ok(sim_free(SIM_DEVICE, again));
        assert_ok(sim_alloc(SIM_DEVICE, 0, 100, &again));
        assert_ptr_equal(again, first);
        assert_ok(sim_copy(found, again, 100));
        assert_null(memchr(found, 0, 100));
    }
    assert_true(sim_find(first, &after));
    assert_int_not_equal(after.serial, before.serial);
}

static void misuse_has_its_own_result(void **state)
{
    (void)state;
    void *none;
    assert_int_equal(sim_alloc(SIM_DEVICE, 2, 1, &none), SIM_BAD_DEVICE);
    assert_int_equal(sim_alloc(SIM_DEVICE, 0, 0, &none), SIM_BAD_SIZE);
    assert_int_equal(sim_alloc(SIM_DEVICE, 0, SIZE_MAX, &none), SIM_NO_MEMORY);
    char *memory = device_memory(10, 0), host[16] = { 0 };
    assert_int_equal(sim_copy(memory + 1, host, 10), SIM_OUT_OF_BOUNDS);
    assert_int_equal(sim_copy(host, memory, 11), SIM_OUT_OF_BOUNDS);
    assert_int_equal(sim_copy(host, memory + 10, 1), SIM_NOT_ALLOCATED);
    assert_int_equal(sim_copy(NULL, memory, 1), SIM_NOT_ALLOCATED);
    assert_int_equal(sim_free(SIM_DEVICE, memory + 1), SIM_NOT_ALLOCATED);
    assert_int_equal(sim_free(SIM_PINNED, memory), SIM_WRONG_KIND);
    assert_ok(sim_free(SIM_DEVICE, memory));
    assert_int_equal(sim_free(SIM_DEVICE, memory), SIM_NOT_ALLOCATED);
    assert_int_equal(sim_copy(host, memory, 1), SIM_NOT_ALLOCATED);
}

static void each_device_fills_up_alone(void **state)
{
    (void)state;
    char *all = device_memory(DEVICE_BYTES, 1);
    void *more;
    assert_int_equal(used_bytes(0), DEVICE_BYTES);
    assert_int_equal(used_bytes(1), 0);
    assert_int_equal(sim_alloc(SIM_DEVICE, 0, 1, &more), SIM_NO_MEMORY);
    assert_ok(sim_alloc(SIM_DEVICE, 1, 1, &more));
    assert_ok(sim_free(SIM_DEVICE, all));
    assert_int_equal(used_bytes(0), 0);
}

static int lowest_free_descriptor(void)
{
    const int descriptor = dup(STDERR_FILENO);
    assert_ok(close(descriptor));
    return descriptor;
}

static void random_allocations_never_overlap_or_leak(void **state)
{
    (void)state;
    enum { SLOTS = 3000 };
    static struct slot {
        char *base;
        size_t size;
    } slots[SLOTS];
    memset(slots, 0, sizeof slots);
    const int descriptor = lowest_free_descriptor();
    char *lowest = device_memory(1, 0);
    assert_ok(sim_free(SIM_DEVICE, lowest));
    const size_t slot_count = getpagesize() > 4096 ? 500 : SLOTS; /* each takes a whole page */

    uint32_t random = 1;
    for (int step = 0; step < 20000; step++) {
        random = random * 1664525U + 1013904223U;
        const size_t index = (random >> 8) % slot_count;
        struct slot *slot = &slots[index];
        const unsigned char mark = (unsigned char)index;
        if (slot->base) {
            assert_int_equal(peek(slot->base), mark);
            assert_int_equal(peek(slot->base + slot->size - 1), mark);
            assert_ok(sim_free(SIM_DEVICE, slot->base));
        }
        slot->size = 1 + (random >> 18);
        slot->base = device_memory(slot->size, mark);
        poke(slot->base + slot->size - 1, mark);
    }
    assert_int_equal(lowest_free_descriptor(), descriptor);
    for (size_t i = 0; i < slot_count; i++) {
        if (slots[i].base)
            assert_ok(sim_free(SIM_DEVICE, slots[i].base));
    }
    assert_ptr_equal(device_memory(DEVICE_BYTES, 0), lowest);
}

static void open_memory_takes_a_touch(void **state)
{
    (void)state;
    char *memory = device_memory(2, 'a'), text[200];
    memory[1] = memory[0];
    assert_int_equal(peek(memory + 1), 'a');
    assert_false(gpu_describe_fault(memory, text, sizeof text));
}

static void exit_with_the_description(int signal, siginfo_t *info, void *context)
{
    (void)signal, (void)context;
    char text[200];
    _exit(gpu_describe_fault(info->si_addr, text, sizeof text) && strstr(text, "offset 17 ") ? 42
                                                                                             : 1);
}

static void sealed_memory_faults_on_a_touch(void **state)
{
    (void)state;
    const volatile char *memory = device_memory(100, 0);
    const pid_t child = fork();
    assert_true(child >= 0);
    if (child == 0) {
        const struct sigaction action = {
            .sa_sigaction = exit_with_the_description,
            .sa_flags = SA_SIGINFO,
        };
        if (sigaction(SIGSEGV, &action, NULL) == 0)
            (void)memory[17];
        _exit(0);
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFEXITED(status));
    assert_int_equal(WEXITSTATUS(status), 42);
}

static void a_fault_is_described(void **state)
{
    (void)state;
    char *memory = device_memory(100, 0), text[200], expected[200], small[8];
    assert_true(gpu_describe_fault(memory + 99, text, sizeof text));
    snprintf(expected, sizeof expected,
             "the CPU read or wrote device memory at %p, offset 99 in an allocation of 100 bytes "
             "on device 0",
             (void *)(memory + 99));
    assert_string_equal(text, expected);
    assert_true(gpu_describe_fault(memory + 100, text, sizeof text));
    assert_says(text, "outside every live allocation");
    assert_true(gpu_describe_fault(memory, small, sizeof small));
    assert_string_equal(small, "the CPU");
    assert_true(gpu_describe_fault(memory, NULL, 0));

    void *managed;
    assert_ok(sim_alloc(SIM_MANAGED, 0, 1, &managed));
    assert_false(gpu_describe_fault(managed, text, sizeof text));
    assert_false(gpu_describe_fault(NULL, text, sizeof text));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        BOTH_TESTS(addresses_return_and_are_never_zeroed),
        BOTH_TESTS(misuse_has_its_own_result),
        OPEN_TEST(each_device_fills_up_alone),
        BOTH_TESTS(random_allocations_never_overlap_or_leak),
        OPEN_TEST(open_memory_takes_a_touch),
        SEALED_TEST(sealed_memory_faults_on_a_touch),
        SEALED_TEST(a_fault_is_described),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
