/* Queued work runs exactly when something waits for it. */
#include "selftest/unit/gpu_testing.h"

static void only_the_awaited_stream_runs(void **state)
{
    (void)state;
    char *a = device_memory(1, '-'), *b = device_memory(1, '-');
    const struct sim_stream first = sim_stream_create(), second = sim_stream_create();
    assert_ok(sim_stream_copy(first, a, "a", 1));
    assert_ok(sim_stream_copy(second, b, "b", 1));
    assert_int_equal(peek(b), '-');
    sim_stream_wait(second);
    assert_int_equal(peek(a), '-');
    assert_int_equal(peek(b), 'b');
    sim_wait_all();
    assert_int_equal(peek(a), 'a');
}

static void an_event_runs_its_stream_up_to_itself(void **state)
{
    (void)state;
    char *memory = device_memory(1, '-');
    const struct sim_stream stream = sim_stream_create();
    assert_ok(sim_stream_fill(stream, memory, '1', 1));
    assert_ok(sim_stream_fill(stream, memory, '2', 1));
    const struct sim_event event = sim_stream_record(stream);
    assert_ok(sim_stream_fill(stream, memory, '3', 1));
    sim_event_wait((struct sim_event){ 0 });
    assert_int_equal(peek(memory), '-');
    sim_event_wait(event);
    assert_int_equal(peek(memory), '2');
    sim_stream_wait(stream);
    assert_int_equal(peek(memory), '3');
}

static void a_stream_can_follow_another(void **state)
{
    (void)state;
    char *memory = device_memory(1, '-'), found = 0;
    const struct sim_stream writer = sim_stream_create(), reader = sim_stream_create();
    assert_ok(sim_stream_fill(writer, memory, '1', 1));
    assert_ok(sim_stream_follow(reader, sim_stream_record(writer)));
    assert_ok(sim_stream_fill(writer, memory, '2', 1));
    assert_ok(sim_stream_copy(reader, &found, memory, 1));
    sim_stream_wait(reader);
    assert_int_equal(found, '1');
    assert_int_equal(peek(memory), '1');
}

static void freeing_runs_only_the_work_that_needs_the_memory(void **state)
{
    (void)state;
    char *freed = device_memory(1, 'f'), *kept = device_memory(1, '-'), found[3] = "";
    assert_ok(sim_stream_copy(sim_stream_create(), &found[0], freed, 1));
    assert_ok(sim_stream_fill(sim_stream_create(), kept, 'k', 1));
    assert_ok(sim_stream_copy(sim_stream_create(), &found[1], freed, 1));
    assert_ok(sim_free(SIM_DEVICE, freed));
    assert_string_equal(found, "ff");
    assert_int_equal(peek(kept), '-');
}

static void work_is_checked_when_queued(void **state)
{
    (void)state;
    char *memory = device_memory(2, '-');
    const struct sim_stream stream = sim_stream_create();
    assert_int_equal(sim_stream_copy(stream, memory, "abc", 3), SIM_OUT_OF_BOUNDS);
    assert_int_equal(sim_stream_fill(stream, memory, 'x', 3), SIM_OUT_OF_BOUNDS);
    sim_stream_wait(stream);
    assert_int_equal(peek(memory), '-');
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        BOTH_TESTS(only_the_awaited_stream_runs),
        SEALED_TEST(an_event_runs_its_stream_up_to_itself),
        SEALED_TEST(a_stream_can_follow_another),
        BOTH_TESTS(freeing_runs_only_the_work_that_needs_the_memory),
        SEALED_TEST(work_is_checked_when_queued),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
