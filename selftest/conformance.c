/* What we rely on in every back end with a device, reported as TAP. It runs on real GPUs too, which
 * holds the software GPU to the hardware, so it links neither MPI nor cmocka. */
#include "gpu/gpu.h"

#include <pthread.h>
#include <signal.h>
#include <stdalign.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* Each gives its verdict, so that checks chain with &&. */
#define HOLDS(condition) holds((condition), __LINE__, #condition)
#define WORKS(call) holds((call) == GPU_OK, __LINE__, NULL)

enum { EXIT_CANNOT_RUN = 2, EXIT_FAULTED = 42, MIB = 1 << 20 };

static enum gpu_kind kinds[GPU_KIND_COUNT];
static int kind_count;
static const char *skip_reason;
static int touch_status;

static bool holds(bool verdict, int line, const char *condition)
{
    if (!verdict)
        printf("# line %d failed: %s\n", line, condition ? condition : gpu_error());
    return verdict;
}

static bool skip(const char *reason)
{
    skip_reason = reason;
    return true;
}

static bool is_allowed(enum gpu_kind kind)
{
    for (int i = 0; i < kind_count; i++) {
        if (kinds[i] == kind)
            return true;
    }
    return false;
}

static bool allow(const char *name)
{
    enum gpu_kind first = 0, last = GPU_MATRIX_KIND_COUNT - 1;
    if (strcmp(name, "all") != 0) {
        if (!gpu_kind_parse(name, &first) || gpu_kind_relative(first) != first)
            return false;
        last = first;
    }
    for (enum gpu_kind kind = first; kind <= last; kind++) {
        if (!is_allowed(kind))
            kinds[kind_count++] = kind;
    }
    return true;
}

static bool read_kinds(void)
{
    const char *setting = getenv("MTEST_MEMTYPES");
    char *list = strdup(setting && *setting ? setting : "all"), *rest = list;
    bool valid = list != NULL;
    while (valid && rest)
        valid = allow(strsep(&rest, ","));
    free(list);
    return valid;
}

/* Adds the kinds beyond the matrix that this device has, and whose relatives are allowed. */
static bool add_other_kinds(void)
{
    for (enum gpu_kind kind = GPU_LOCKED; kind < GPU_KIND_COUNT; kind++) {
        void *memory = NULL;
        if (!is_allowed(gpu_kind_relative(kind)))
            continue;
        const enum gpu_status status = gpu_alloc(kind, 0, 1, &memory);
        if (status == GPU_UNSUPPORTED)
            printf("# no %s memory: %s\n", gpu_kind_name(kind), gpu_error());
        else if (status == GPU_OK && gpu_free(kind, memory) == GPU_OK)
            kinds[kind_count++] = kind;
        else
            return false;
    }
    return true;
}

static bool allocate(enum gpu_kind kind, int device, size_t bytes, char **memory)
{
    void *base = NULL;
    const bool allocated = WORKS(gpu_alloc(kind, device, bytes, &base));
    *memory = base;
    return allocated && HOLDS(base && (uintptr_t)base % alignof(max_align_t) == 0);
}

static void fill(char *bytes, size_t size, uint32_t seed)
{
    for (size_t i = 0; i < size; i++) {
        seed = seed * 1664525U + 1013904223U;
        bytes[i] = (char)(seed >> 24);
    }
}

static bool copies_a_slice(enum gpu_kind from_kind, enum gpu_kind to_kind, int to_device)
{
    enum { SIZE = 70001, SLICE = 69000, FROM = 3, TO = 501 };
    static char source[SIZE], before[SIZE], expected[SIZE], found[SIZE];
    static uint32_t seed;
    fill(source, SIZE, ++seed);
    fill(before, SIZE, ++seed);
    memcpy(expected, before, SIZE);
    memcpy(expected + TO, source + FROM, SLICE);
    char *from = NULL, *to = NULL;
    const bool passed =
        allocate(from_kind, 0, SIZE, &from) && allocate(to_kind, to_device, SIZE, &to) &&
        WORKS(gpu_copy(from, source, SIZE)) && WORKS(gpu_copy(to, before, SIZE)) &&
        WORKS(gpu_copy(to + TO, from + FROM, SLICE)) &&
        /* Before another copy, which would finish this one. */
        HOLDS(!gpu_kind_cpu_can_touch(to_kind) || memcmp(to, expected, SIZE) == 0) &&
        WORKS(gpu_copy(found, to, SIZE)) && HOLDS(memcmp(found, expected, SIZE) == 0);
    if (!passed)
        printf("# from %s on device 0 to %s on device %d\n", gpu_kind_name(from_kind),
               gpu_kind_name(to_kind), to_device);
    return WORKS(gpu_free(from_kind, from)) && WORKS(gpu_free(to_kind, to)) && passed;
}

static bool copies_to(int device)
{
    bool passed = true;
    for (int from = 0; from < kind_count; from++) {
        for (int to = 0; to < kind_count; to++)
            passed = copies_a_slice(kinds[from], kinds[to], device) && passed;
    }
    return passed;
}

static bool copies_between_kinds(void)
{
    return copies_to(0);
}

static bool copies_between_devices(void)
{
    return gpu_device_count() > 1 ? copies_to(1) : skip("one device");
}

static bool size_zero_has_an_address(void)
{
    bool passed = true;
    for (int i = 0; passed && i < kind_count; i++) {
        char *first, *second;
        passed = allocate(kinds[i], 0, 0, &first) && allocate(kinds[i], 0, 0, &second) &&
                 HOLDS(first != second) && WORKS(gpu_copy(first, second, 0)) &&
                 WORKS(gpu_free(kinds[i], first)) && WORKS(gpu_free(kinds[i], second)) &&
                 WORKS(gpu_free(kinds[i], NULL));
    }
    return passed;
}

static bool is_recognized(const void *address, bool expected)
{
    bool is_device = !expected;
    return WORKS(gpu_is_device_memory(address, &is_device)) && HOLDS(is_device == expected);
}

static bool recognizes_device_memory(void)
{
    bool passed = is_recognized(&kind_count, false);
    for (int i = 0; passed && i < kind_count; i++) {
        char *memory;
        const bool on_device = !gpu_kind_cpu_can_touch(kinds[i]);
        passed = allocate(kinds[i], 1, 100, &memory) && is_recognized(memory, on_device) &&
                 is_recognized(memory + 99, on_device) && WORKS(gpu_free(kinds[i], memory));
    }
    return passed;
}

static bool prefetching_keeps_the_bytes(void)
{
    static char sent[MIB];
    char *memory;
    if (!is_allowed(GPU_MANAGED))
        return skip("not in MTEST_MEMTYPES");
    if (!allocate(GPU_MANAGED, 0, MIB, &memory))
        return false;
    fill(sent, MIB, 1);
    memcpy(memory, sent, MIB);
    const enum gpu_status status = gpu_prefetch(memory, MIB);
    const bool passed = status == GPU_UNSUPPORTED
                            ? skip("this device cannot prefetch")
                            : WORKS(status) && HOLDS(memcmp(memory, sent, MIB) == 0);
    return WORKS(gpu_free(GPU_MANAGED, memory)) && passed;
}

static bool refuses_too_much(void)
{
    struct gpu_device_info info;
    if (!WORKS(gpu_describe(0, &info)) ||
        !HOLDS(info.free_bytes > 0 && info.free_bytes <= info.total_bytes))
        return false;
    void *memory = &info;
    const enum gpu_status status = gpu_alloc(GPU_DEVICE, 0, 2 * info.total_bytes, &memory);
    /* Level Zero limits the size of one allocation. */
    const bool has_limit = strstr(gpu_name(), "ze") != NULL;
    return HOLDS(status == GPU_NO_MEMORY || (status == GPU_UNSUPPORTED && has_limit)) &&
           HOLDS(!memory && gpu_error()[0]) && copies_a_slice(GPU_DEVICE, GPU_DEVICE, 0);
}

static bool devices_wrap_and_differ(void)
{
    const int count = gpu_device_count();
    struct gpu_device_info first, other;
    bool passed = WORKS(gpu_describe(0, &first)) && HOLDS(first.name[0] && first.id[0]);
    for (int device = -1; passed && device <= count; device++)
        passed = WORKS(gpu_select(device)) && HOLDS(gpu_device() == (device + count) % count) &&
                 WORKS(gpu_describe(device, &other)) &&
                 HOLDS((strcmp(first.id, other.id) == 0) == (gpu_device() == 0));
    return passed;
}

struct worker {
    pthread_t thread;
    uint32_t seed;
    bool passed;
};

static void *make_round_trips(void *argument)
{
    struct worker *worker = argument;
    worker->passed = true;
    for (int round = 0; worker->passed && round < 200; round++) {
        char sent[5000], found[sizeof sent], *memory;
        const enum gpu_kind kind = kinds[round % kind_count];
        fill(sent, sizeof sent, worker->seed + round);
        worker->passed = allocate(kind, round / kind_count, sizeof sent, &memory) &&
                         WORKS(gpu_copy(memory, sent, sizeof sent)) &&
                         WORKS(gpu_copy(found, memory, sizeof sent)) &&
                         WORKS(gpu_free(kind, memory)) &&
                         HOLDS(memcmp(sent, found, sizeof sent) == 0);
    }
    return NULL;
}

static bool new_threads_work(void)
{
    enum { THREADS = 4 };
    struct worker workers[THREADS];
    int started = 0;
    for (; started < THREADS; started++) {
        struct worker *worker = &workers[started];
        worker->seed = 1000 * started;
        if (pthread_create(&worker->thread, NULL, make_round_trips, worker) != 0)
            break;
    }
    bool passed = HOLDS(started == THREADS);
    for (int i = 0; i < started; i++)
        passed = HOLDS(pthread_join(workers[i].thread, NULL) == 0) && workers[i].passed && passed;
    return passed;
}

static void exit_faulted(int signal_number)
{
    (void)signal_number;
    _exit(EXIT_FAULTED);
}

static int touch_device_memory(const char *choice)
{
    char *memory;
    if (gpu_open(choice, 0) != GPU_OK || !allocate(GPU_DEVICE, 0, MIB, &memory) ||
        signal(SIGSEGV, exit_faulted) == SIG_ERR || signal(SIGBUS, exit_faulted) == SIG_ERR)
        return EXIT_CANNOT_RUN;
    (void)*(volatile char *)memory;
    return EXIT_SUCCESS;
}

/* A runtime does not survive fork, so this runs before the parent opens one. */
static int touch_in_child(const char *choice)
{
    const pid_t child = fork();
    if (child == 0)
        _exit(touch_device_memory(choice));
    int status;
    if (child < 0 || waitpid(child, &status, 0) != child || !WIFEXITED(status))
        return EXIT_CANNOT_RUN;
    return WEXITSTATUS(status);
}

static bool cpu_touch_faults(void)
{
    const char *access = getenv("MTEST_SIM");
    if (strcmp(gpu_name(), "sim") == 0 ||
        (gpu_is_simulated() && access && strcmp(access, "open") == 0))
        return HOLDS(touch_status == EXIT_SUCCESS) && skip("the device is open to the CPU");
    /* A large BAR or an integrated GPU may map it. */
    if (touch_status == EXIT_SUCCESS && !gpu_is_simulated() && strcmp(gpu_name(), "cuda") != 0)
        return skip("the CPU can read this device's memory");
    return HOLDS(touch_status == EXIT_FAULTED);
}

static const struct check {
    const char *name;
    bool (*run)(void);
    bool needs_device_memory;
} checks[] = {
    { "threads that made no GPU call before work side by side", new_threads_work, false },
    { "a copy between any two kinds is exact, and complete on return", copies_between_kinds,
      false },
    { "so is a copy between two devices", copies_between_devices, false },
    { "size 0 has an address of its own", size_zero_has_an_address, false },
    { "only device memory is taken for device memory", recognizes_device_memory, false },
    { "prefetching keeps the bytes", prefetching_keeps_the_bytes, false },
    { "too much is refused, and harms nothing", refuses_too_much, true },
    { "device numbers wrap, and ids differ", devices_wrap_and_differ, false },
    { "the CPU faults on device memory", cpu_touch_faults, true },
};

static bool print_devices(void)
{
    printf("# kinds:");
    for (int i = 0; i < kind_count; i++)
        printf(" %s", gpu_kind_name(kinds[i]));
    putchar('\n');
    for (int device = 0; device < gpu_device_count(); device++) {
        struct gpu_device_info info;
        if (gpu_describe(device, &info) != GPU_OK)
            return false;
        printf("# device %d: %s, %zu MiB, %s\n", device, info.name, info.total_bytes / MIB,
               info.id);
    }
    return true;
}

static bool report(size_t number, const char *name, bool passed)
{
    printf("%s %zu - %s%s%s\n", passed ? "ok" : "not ok", number, name,
           skip_reason ? " # SKIP " : "", skip_reason ? skip_reason : "");
    skip_reason = NULL;
    return passed;
}

static int bail_out(const char *reason)
{
    printf("Bail out! %s\n", reason);
    return EXIT_CANNOT_RUN;
}

int main(int argc, char **argv)
{
    if (argc != 2 || argv[1][0] == '-') {
        fputs("usage: conformance BACKEND, which is a value of -gpu= such as cuda\n", stderr);
        return EXIT_CANNOT_RUN;
    }
    setvbuf(stdout, NULL, _IOLBF, 0);
    if (!read_kinds())
        return bail_out("MTEST_MEMTYPES must be all, or a list from host,reg_host,device,managed");
    if (is_allowed(GPU_DEVICE))
        touch_status = touch_in_child(argv[1]);
    if (gpu_open(argv[1], 0) != GPU_OK)
        return bail_out(gpu_error());
    if (gpu_device_count() == 0)
        return bail_out("this back end has no device");
    printf("# back end: %s (%s)\n", gpu_name(), gpu_is_simulated() ? "simulated" : "hardware");
    if (!add_other_kinds() || !print_devices())
        return bail_out(gpu_error());

    const size_t count = sizeof checks / sizeof *checks;
    printf("1..%zu\n", count + 1);
    bool passed = true;
    for (size_t i = 0; i < count; i++) {
        const bool can_run = !checks[i].needs_device_memory || is_allowed(GPU_DEVICE);
        const bool verdict = can_run ? checks[i].run() : skip("not in MTEST_MEMTYPES");
        passed = report(i + 1, checks[i].name, verdict) && passed;
    }
    passed = report(count + 1, "the back end closes", WORKS(gpu_close())) && passed;
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
