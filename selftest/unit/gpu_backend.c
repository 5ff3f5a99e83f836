/* What gpu.h promises of every back end with a device. The argument names one; sim by default. */
#include "gpu/gpu.h"
#include "selftest/unit/gpu_testing.h"

#include <pthread.h>
#include <stdalign.h>

static const char *choice = "sim";

static int open_backend(void **state)
{
    (void)state;
    set_sim_size("2", "64M");
    if (gpu_open(choice, 0) == GPU_OK)
        return 0;
    print_error("%s\n", gpu_error());
    return -1;
}

static int close_backend(void **state)
{
    (void)state;
    return gpu_close() == GPU_OK ? 0 : -1;
}

static char *allocate(enum gpu_kind kind, int device, size_t bytes)
{
    void *memory = NULL;
    assert_ok(gpu_alloc(kind, device, bytes, &memory));
    assert_non_null(memory);
    assert_int_equal((uintptr_t)memory % alignof(max_align_t), 0);
    return memory;
}

static void fill(char *bytes, size_t size, uint32_t seed)
{
    for (size_t i = 0; i < size; i++) {
        seed = seed * 1664525U + 1013904223U;
        bytes[i] = (char)(seed >> 24);
    }
}

static void copy_a_slice(enum gpu_kind from_kind, enum gpu_kind to_kind, int to_device)
{
    enum { SIZE = 70001, SLICE = 69000, FROM = 3, TO = 501 };
    static char source[SIZE], expected[SIZE], found[SIZE];
    fill(source, SIZE, 1 + from_kind);
    fill(expected, SIZE, 10 + to_kind);
    char *from = allocate(from_kind, 0, SIZE), *to = allocate(to_kind, to_device, SIZE);
    assert_ok(gpu_copy(from, source, SIZE));
    assert_ok(gpu_copy(to, expected, SIZE));

    assert_ok(gpu_copy(to + TO, from + FROM, SLICE));

    memcpy(expected + TO, source + FROM, SLICE);
    assert_ok(gpu_copy(found, to, SIZE));
    assert_memory_equal(found, expected, SIZE);
    if (gpu_kind_cpu_can_touch(to_kind))
        assert_memory_equal(to, expected, SIZE);
    assert_ok(gpu_free(from_kind, from));
    assert_ok(gpu_free(to_kind, to));
}

static void copies_between_all_kinds_and_devices(void **state)
{
    (void)state;
    for (enum gpu_kind from = 0; from < GPU_KIND_COUNT; from++) {
        for (enum gpu_kind to = 0; to < GPU_KIND_COUNT; to++) {
            copy_a_slice(from, to, 0);
            copy_a_slice(from, to, 1);
        }
    }
}

static void size_zero_has_an_address_of_its_own(void **state)
{
    (void)state;
    for (enum gpu_kind kind = 0; kind < GPU_KIND_COUNT; kind++) {
        char *first = allocate(kind, 0, 0), *second = allocate(kind, 0, 0);
        assert_ptr_not_equal(first, second);
        assert_ok(gpu_copy(first, second, 0));
        assert_ok(gpu_free(kind, first));
        assert_ok(gpu_free(kind, second));
        assert_ok(gpu_free(kind, NULL));
    }
}

static void only_device_memory_is_device_memory(void **state)
{
    (void)state;
    for (enum gpu_kind kind = 0; kind < GPU_KIND_COUNT; kind++) {
        char *memory = allocate(kind, 1, 100);
        for (size_t offset = 0; offset < 100; offset += 99) {
            bool is_device = kind != GPU_DEVICE;
            assert_ok(gpu_is_device_memory(memory + offset, &is_device));
            assert_int_equal(is_device, kind == GPU_DEVICE);
        }
        assert_ok(gpu_free(kind, memory));
    }
}

static void too_much_is_refused_and_harms_nothing(void **state)
{
    (void)state;
    struct gpu_device_info info;
    assert_ok(gpu_describe(0, &info));
    assert_in_range(info.free_bytes, 1, info.total_bytes);
    void *memory = &info;
    const enum gpu_status status = gpu_alloc(GPU_DEVICE, 0, 2 * info.total_bytes, &memory);
    /* Level Zero limits the size of one allocation. */
    assert_true(status == GPU_NO_MEMORY ||
                (status == GPU_UNSUPPORTED && !strcmp(gpu_name(), "ze")));
    assert_null(memory);
    assert_says(gpu_error(), gpu_name());
    copy_a_slice(GPU_DEVICE, GPU_DEVICE, 0);
}

static void devices_wrap_and_have_distinct_ids(void **state)
{
    (void)state;
    const int count = gpu_device_count();
    struct gpu_device_info first, other;
    assert_ok(gpu_describe(0, &first));
    assert_true(first.name[0] && first.id[0]);
    for (int device = -1; device <= count; device++) {
        assert_ok(gpu_select(device));
        assert_int_equal(gpu_device(), (device + count) % count);
        assert_ok(gpu_describe(device, &other));
        assert_int_equal(strcmp(first.id, other.id) == 0, gpu_device() == 0);
    }
}

/* Counts its failures, because cmocka's assertions work in one thread only. */
static void *round_trips(void *argument)
{
    uint32_t *seed_then_failures = argument, failures = 0;
    for (uint32_t round = 0; round < 200; round++) {
        char sent[5000], found[sizeof sent];
        const enum gpu_kind kind = round % GPU_KIND_COUNT;
        void *memory;
        fill(sent, sizeof sent, *seed_then_failures + round);
        failures += gpu_alloc(kind, (int)(round / GPU_KIND_COUNT), sizeof sent, &memory) ||
                    gpu_copy(memory, sent, sizeof sent) || gpu_copy(found, memory, sizeof sent) ||
                    gpu_free(kind, memory) || memcmp(sent, found, sizeof sent) != 0;
    }
    *seed_then_failures = failures;
    return NULL;
}

static void new_threads_work_side_by_side(void **state)
{
    (void)state;
    enum { THREADS = 4 };
    pthread_t threads[THREADS];
    uint32_t results[THREADS];
    for (int i = 0; i < THREADS; i++) {
        results[i] = 1000 * (i + 1);
        assert_ok(pthread_create(&threads[i], NULL, round_trips, &results[i]));
    }
    for (int i = 0; i < THREADS; i++)
        assert_ok(pthread_join(threads[i], NULL));
    assert_memory_equal(results, (uint32_t[THREADS]){ 0 }, sizeof results);
}

int main(int argc, char **argv)
{
    if (argc > 1)
        choice = argv[1];
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(new_threads_work_side_by_side),
        cmocka_unit_test(copies_between_all_kinds_and_devices),
        cmocka_unit_test(size_zero_has_an_address_of_its_own),
        cmocka_unit_test(only_device_memory_is_device_memory),
        cmocka_unit_test(too_much_is_refused_and_harms_nothing),
        cmocka_unit_test(devices_wrap_and_have_distinct_ids),
    };
    return cmocka_run_group_tests(tests, open_backend, close_backend);
}
