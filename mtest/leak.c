#include "mtest/leak.h"

#include <stdio.h>
#include <time.h>

#include "gpu/gpu.h"
#include "mtest/fatal.h"
#include "mtest/world.h"

enum {
    CALM_REPEATS = 4,
    /* As in memory/leak, which leaves room for a cache of about 250 entries. */
    LONG_STUDY = 288,
    /* In a test that is known to leak, and where each repeat loses much. */
    SHORT_STUDY = 16,
    /* Fewer losses than these prove nothing, even if memory then runs out. */
    LEAST_LOSSES = 3,
    LARGE_LOSS = 1 << 30,
    UNKNOWN = -1,
};

static long long free_before = UNKNOWN, free_after = UNKNOWN;
static long long leaked;
static const char *leaking_test;

static long long free_bytes(void)
{
    struct gpu_device_info info;

    if (gpu_device_count() == 0)
        return UNKNOWN;
    if (gpu_describe(gpu_device(), &info) != GPU_OK) {
        mtest_fail_on_gpu("the GPU no longer answers");
        return UNKNOWN;
    }
    return info.free_is_estimate ? UNKNOWN : (long long)info.free_bytes;
}

void mtest_leak_look_before(void)
{
    free_before = free_bytes();
}

void mtest_leak_look_after(void)
{
    free_after = free_bytes();
    if (free_after != UNKNOWN && free_after < free_before)
        mtest_give_sign(MTEST_MEMORY_GONE);
    free_before = UNKNOWN;
}

static long long most_of_all(long long mine)
{
    long long most = 0;

    MTEST_MUST(PMPI_Allreduce(&mine, &most, 1, MPI_LONG_LONG, MPI_MAX, mtest_world()->comm));
    return most;
}

/* If memory also goes while the ranks do nothing, another job is taking it. */
static bool goes_by_itself(double seconds)
{
    const long nanoseconds = (long)(1e9 * (seconds < 0.002 ? 0.002
                                           : seconds > 0.5 ? 0.5
                                                           : seconds));

    MTEST_MUST(PMPI_Barrier(mtest_world()->comm));

    const long long before = free_bytes();

    nanosleep(&(struct timespec){ .tv_nsec = nanoseconds }, NULL);
    return most_of_all(before - free_bytes()) > 0;
}

struct study {
    long long lowest; /* free memory */
    long long lost;
    int repeats, losses, calm;
    bool exhausted;
};

static void take_repeat(struct study *study)
{
    const long long loss = most_of_all(study->lowest - free_after);

    study->repeats++;
    study->calm = loss > 0 ? 0 : study->calm + 1;
    if (loss <= 0)
        return;
    study->losses++;
    study->lost += loss;
    study->lowest = free_after < study->lowest ? free_after : study->lowest;
    study->exhausted = most_of_all(free_after != UNKNOWN && free_after < 2 * loss);
}

static bool is_proved(const struct study *study, const char *test)
{
    const bool is_short = test == leaking_test || study->lost > LARGE_LOSS;

    return study->exhausted ? study->losses >= LEAST_LOSSES
                            : study->repeats >= (is_short ? SHORT_STUDY : LONG_STUDY);
}

static bool is_large(long long loss)
{
    return loss > LARGE_LOSS || (size_t)loss > mtest_world()->device_share / 2;
}

void mtest_leak_study(const char *test, void (*repeat)(void *cell, struct mtest_verdict *verdict),
                      void *cell, struct mtest_verdict *verdict)
{
    const double start = PMPI_Wtime();

    /* The first repeat gets buffers of its own, so it only sets the mark. */
    repeat(cell, verdict);

    struct study study = { .lowest = free_after };

    while (verdict->outcome == MTEST_PASS && !study.exhausted && !is_proved(&study, test)) {
        repeat(cell, verdict);
        if (verdict->outcome == MTEST_PASS)
            take_repeat(&study);
        if (study.calm == CALM_REPEATS)
            return;
    }
    study.exhausted |= verdict->tally.signs[MTEST_STARVED] > 0;
    leaked += study.lost;
    verdict->tally.signs[MTEST_SPENT] += most_of_all(study.exhausted || is_large(leaked));
    if (!is_proved(&study, test)) {
        /* A new launch has the room for a whole study. */
        verdict->tally.signs[MTEST_STARVED] += study.exhausted;
        return;
    }
    if (goes_by_itself((PMPI_Wtime() - start) / study.repeats * 2 * CALM_REPEATS))
        return;
    leaking_test = test;
    verdict->outcome = MTEST_FAIL;
    verdict->tally.signs[MTEST_STARVED] = 0;
    verdict->reason.symptom = MTEST_LEAK;
    snprintf(verdict->reason.message, sizeof verdict->reason.message,
             "device memory leaks: %lld KiB are gone after %d repeats of this cell, and the loss "
             "has not stopped",
             study.lost >> 10, study.repeats);
}
