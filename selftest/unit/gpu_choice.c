/* Names, opening and closing, and what is particular to the sim and none back ends. */
#include "gpu/gpu.h"
#include "selftest/unit/gpu_testing.h"

static int close_backend(void **state)
{
    (void)state;
    return gpu_close() == GPU_OK ? 0 : -1;
}

static void kind_names_round_trip(void **state)
{
    (void)state;
    static const char *const names[] = { "host",   "reg_host", "device", "managed",
                                         "locked", "pool",     "vmm" };
    enum gpu_kind parsed;
    for (enum gpu_kind kind = 0; kind < GPU_KIND_COUNT; kind++) {
        assert_string_equal(gpu_kind_name(kind), names[kind]);
        assert_true(gpu_kind_parse(names[kind], &parsed));
        assert_int_equal(parsed, kind);
    }
    parsed = GPU_HOST;
    assert_true(gpu_kind_parse("shared", &parsed));
    assert_int_equal(parsed, GPU_MANAGED);
    assert_false(gpu_kind_parse("dev", &parsed));
    assert_false(gpu_kind_parse("", &parsed));
}

static void none_gives_host_memory_only(void **state)
{
    (void)state;
    assert_string_equal(gpu_name(), "none");
    assert_ok(gpu_open("none", 3));
    assert_false(gpu_is_simulated());
    assert_int_equal(gpu_device_count(), 0);
    assert_ok(gpu_select(5));
    void *memory;
    assert_int_equal(gpu_alloc(GPU_MANAGED, 0, 8, &memory), GPU_UNSUPPORTED);
    assert_string_equal(gpu_error(), "managed memory needs a GPU, and none is open");
    assert_int_equal(gpu_alloc(GPU_HOST, 0, SIZE_MAX, &memory), GPU_NO_MEMORY);
    assert_ok(gpu_alloc(GPU_HOST, 0, 4, &memory));
    assert_ok(gpu_copy(memory, "abc", 4));
    assert_string_equal(memory, "abc");
    assert_ok(gpu_free(GPU_HOST, memory));
}

static void the_local_rank_picks_the_device(void **state)
{
    (void)state;
    set_sim_size("3", "2048k");
    assert_ok(gpu_open("sim", 5));
    assert_true(gpu_is_simulated());
    assert_int_equal(gpu_device_count(), 3);
    assert_int_equal(gpu_device(), 2);
    struct gpu_device_info info;
    assert_ok(gpu_describe(2, &info));
    assert_int_equal(info.total_bytes, 2 * MIB);

    assert_int_equal(gpu_open("none", 0), GPU_BROKEN);
    assert_string_equal(gpu_name(), "sim");
    assert_ok(gpu_close());
    assert_string_equal(gpu_name(), "none");
}

static void expect_refusal(const char *choice, const char *words)
{
    assert_int_equal(gpu_open(choice, 0), GPU_BROKEN);
    assert_says(gpu_error(), words);
    assert_string_equal(gpu_name(), "none");
}

static void bad_input_is_named(void **state)
{
    (void)state;
    expect_refusal("cuba", "\"cuba\"");
    static const char *const counts[] = { "0", "17", "-1", "two", "2x", "1K", " 2", NULL };
    for (const char *const *count = counts; *count; count++) {
        set_sim_size(*count, "");
        expect_refusal("sim", "MTEST_SIM_DEVICES is");
    }
    static const char *const sizes[] = {
        "0",  "1023K", "257G", "1.5G", "4GB", "G", "-4G", "17179869185G", "99999999999999999999",
        NULL,
    };
    for (const char *const *size = sizes; *size; size++) {
        set_sim_size("", *size);
        expect_refusal("sim", "MTEST_SIM_MEMORY is");
        assert_says(gpu_error(), *size);
    }
}

static void misuse_of_sim_memory_is_an_error(void **state)
{
    (void)state;
    set_sim_size("", "");
    assert_ok(gpu_open("sim", 0));
    void *memory;
    assert_ok(gpu_alloc(GPU_DEVICE, 0, 3, &memory));
    assert_int_equal(gpu_copy(memory, "abc", 4), GPU_BROKEN);
    assert_string_equal(gpu_error(), "sim: copy: the range passes the end of its allocation");
    assert_int_equal(gpu_free(GPU_MANAGED, memory), GPU_BROKEN);
    assert_ok(gpu_free(GPU_DEVICE, memory));
    assert_string_equal(gpu_error(), "sim: free: the memory is of another kind");
    assert_int_equal(gpu_free(GPU_DEVICE, memory), GPU_BROKEN);
    assert_says(gpu_error(), "already freed");
}

static void a_copy_waits_for_no_other_stream(void **state)
{
    (void)state;
    assert_ok(gpu_open("sim", 0));
    char *memory = device_memory(1, 'a'), found = 0;
    assert_ok(sim_stream_fill(sim_stream_create(), memory, 'b', 1));
    assert_ok(gpu_copy(&found, memory, 1));
    assert_int_equal(found, 'a');
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(kind_names_round_trip),
        cmocka_unit_test_teardown(none_gives_host_memory_only, close_backend),
        cmocka_unit_test_teardown(the_local_rank_picks_the_device, close_backend),
        cmocka_unit_test_teardown(bad_input_is_named, close_backend),
        cmocka_unit_test_teardown(misuse_of_sim_memory_is_an_error, close_backend),
        cmocka_unit_test_teardown(a_copy_waits_for_no_other_stream, close_backend),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
