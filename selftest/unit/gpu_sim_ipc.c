/* Device memory shared with a second process, which does what it is told over a socket. */
#include "selftest/unit/gpu_testing.h"

#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

struct order {
    enum { OPEN, READ, WRITE, CLOSE } verb;
    int byte;
    struct sim_ipc_handle handle;
};

static enum sim_access access_mode;
static int channel;
static pid_t peer;

/* Answers READ with the byte, and the rest with their result. Open memory is touched directly. */
static int obey(const struct order *order)
{
    static unsigned char *memory;
    unsigned char byte = (unsigned char)order->byte;
    void *base = NULL;
    switch (order->verb) {
    case OPEN: {
        const enum sim_result result = sim_ipc_open(&order->handle, &base);
        memory = base;
        return result;
    }
    case READ:
        if (access_mode == SIM_OPEN && memory)
            return *memory;
        return sim_copy(&byte, memory, 1) == SIM_OK ? byte : -1;
    case WRITE:
        return sim_copy(memory, &byte, 1);
    case CLOSE:
        return sim_free(SIM_IMPORTED, memory);
    }
    return -1;
}

static void serve(int socket)
{
    struct order order;
    while (read(socket, &order, sizeof order) == sizeof order) {
        const int answer = obey(&order);
        if (write(socket, &answer, sizeof answer) != sizeof answer)
            _exit(1);
    }
    _exit(0);
}

static int start_both(void **state)
{
    access_mode = *(const enum sim_access *)*state;
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends) != 0 || (peer = fork()) < 0)
        return -1;
    channel = ends[peer == 0];
    const bool started = close(ends[peer != 0]) == 0 && start_core(access_mode) == 0;
    if (peer == 0)
        serve(started ? channel : -1);
    return started ? 0 : -1;
}

/* The peer exits without closing what it has open. */
static void end_peer(void)
{
    int status;
    assert_ok(close(channel));
    assert_int_equal(waitpid(peer, &status, 0), peer);
    assert_ok(status);
    peer = 0;
}

static int stop_both(void **state)
{
    if (peer)
        end_peer();
    return stop_core(state);
}

static int tell(struct order order)
{
    int answer = -1;
    assert_int_equal(write(channel, &order, sizeof order), sizeof order);
    assert_int_equal(read(channel, &answer, sizeof answer), sizeof answer);
    return answer;
}

static struct order order_to_open(const void *address)
{
    struct order order = { .verb = OPEN };
    assert_ok(sim_ipc_export(address, &order.handle));
    return order;
}

static void both_see_the_same_bytes(void **state)
{
    (void)state;
    device_memory(MIB, '-');
    char *memory = device_memory(100, 'a');
    assert_ok(tell(order_to_open(memory + 50)));
    assert_int_equal(tell((struct order){ .verb = READ }), 'a');
    assert_ok(tell((struct order){ .verb = WRITE, .byte = 'b' }));
    assert_int_equal(peek(memory), 'b');
}

static void a_peer_keeps_freed_memory_alive(void **state)
{
    (void)state;
    char *old = device_memory(MIB, 'o');
    assert_ok(tell(order_to_open(old)));
    assert_ok(sim_free(SIM_DEVICE, old));
    assert_int_equal(used_bytes(0), MIB);

    char *fresh = device_memory(MIB, 'n');
    assert_ptr_equal(fresh, old);
    assert_int_equal(tell((struct order){ .verb = READ }), 'o');
    assert_int_equal(used_bytes(0), 2 * MIB);
    assert_ok(tell((struct order){ .verb = CLOSE }));
    assert_int_equal(used_bytes(0), MIB);

    /* This one takes over the old storage, at another address. */
    char *third = device_memory(MIB, 't');
    assert_ok(tell(order_to_open(fresh)));
    assert_int_equal(tell((struct order){ .verb = READ }), 'n');
    assert_ok(tell(order_to_open(third)));
    assert_int_equal(tell((struct order){ .verb = READ }), 't');
}

static void a_peers_end_releases_its_hold(void **state)
{
    (void)state;
    char *memory = device_memory(MIB, 'a');
    assert_ok(tell(order_to_open(memory)));
    assert_ok(sim_free(SIM_DEVICE, memory));
    end_peer();
    assert_int_equal(used_bytes(0), 0);
}

static void bad_handles_are_refused(void **state)
{
    (void)state;
    char *memory = device_memory(MIB, 'a');
    struct order order = order_to_open(memory);
    void *base;
    assert_int_equal(sim_ipc_open(&order.handle, &base), SIM_BAD_HANDLE);
    assert_int_equal(tell((struct order){ .verb = OPEN }), SIM_BAD_HANDLE);

    assert_ok(sim_free(SIM_DEVICE, memory));
    assert_int_equal(used_bytes(0), 0);
    order_to_open(device_memory(MIB, 'b'));
    assert_int_equal(tell(order), SIM_BAD_HANDLE);

    assert_ok(sim_alloc(SIM_MANAGED, 0, 1, &base));
    assert_int_equal(sim_ipc_export(base, &order.handle), SIM_WRONG_KIND);
    assert_int_equal(sim_ipc_export(&base, &order.handle), SIM_NOT_ALLOCATED);
}

#define PEER_TEST(test, access)                                                                    \
    {                                                                                              \
#test " (" #access ")", test, start_both, stop_both, &(enum sim_access)                    \
        {                                                                                          \
            access                                                                                 \
        }                                                                                          \
    }

int main(void)
{
    const struct CMUnitTest tests[] = {
        PEER_TEST(both_see_the_same_bytes, SIM_OPEN),
        PEER_TEST(both_see_the_same_bytes, SIM_SEALED),
        PEER_TEST(a_peer_keeps_freed_memory_alive, SIM_OPEN),
        PEER_TEST(a_peer_keeps_freed_memory_alive, SIM_SEALED),
        PEER_TEST(a_peers_end_releases_its_hold, SIM_OPEN),
        PEER_TEST(bad_handles_are_refused, SIM_SEALED),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
