#include "selftest/faults/late.h"

#include <pthread.h>
#include <stdlib.h>

#include "selftest/faults/pending.h"
#include "selftest/faults/support.h"

struct held {
    struct held *next;
    struct remote remote;
    struct region region; /* the result of a call that has one; otherwise the origin */
    bool is_result;
    bool overdue;
    unsigned char *bytes; /* what the region is to hold, or held */
};

static struct held *all_held;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

void late_prepare(struct call *call)
{
    if (!call->remote.present)
        return;
    if (call->output.blocks > 0)
        call->saved = region_read(&call->output);
    else
        call->drop = call->delivers && region_bytes(&call->input) > 0;
}

bool late_hold_back(struct call *call)
{
    const bool is_result = call->saved.bytes != NULL;

    if (is_result ? !region_differs(&call->output, call->saved.bytes) : !call->struck)
        return false;

    struct held *held = injector_alloc(sizeof(*held));

    held->remote = call->remote;
    held->region = is_result ? call->output : call->input;
    held->is_result = held->overdue = is_result;
    held->bytes = region_read(&held->region).bytes;
    if (is_result)
        region_write(&call->output, call->saved.bytes);
    MUST(pthread_mutex_lock(&lock));
    held->next = all_held;
    all_held = held;
    MUST(pthread_mutex_unlock(&lock));
    return true;
}

static void land(const struct held *held)
{
    if (held->is_result) {
        region_write(&held->region, held->bytes);
        return;
    }

    const struct remote *to = &held->remote;
    unsigned char *memory;
    const struct region origin = region_copy(&held->region, held->bytes, &memory);

    if (to->op == MPI_OP_NULL)
        MUST(PMPI_Put(origin.base, (int)origin.count, origin.type, to->rank, to->displacement,
                      (int)to->count, to->type, to->win));
    else
        MUST(PMPI_Accumulate(origin.base, (int)origin.count, origin.type, to->rank,
                             to->displacement, (int)to->count, to->type, to->op, to->win));
    MUST(PMPI_Win_flush(to->rank, to->win));
    free(memory);
}

/* `step` says whether the data is done with. */
static void for_each_held(MPI_Win win, int target, bool (*step)(struct held *held))
{
    MUST(pthread_mutex_lock(&lock));
    for (struct held **link = &all_held, *held; (held = *link);) {
        if (held->remote.win == win && (target == EVERY_TARGET || target == held->remote.rank) &&
            step(held)) {
            *link = held->next;
            free(held->bytes);
            free(held);
        } else {
            link = &held->next;
        }
    }
    MUST(pthread_mutex_unlock(&lock));
}

static bool land_if_overdue(struct held *held)
{
    if (held->overdue)
        land(held);
    return held->overdue;
}

static bool fall_due(struct held *held)
{
    held->overdue = true;
    return false;
}

static bool lose(struct held *held)
{
    (void)held;
    return true;
}

void late_before_sync(MPI_Win win, int target)
{
    for_each_held(win, target, land_if_overdue);
}

void late_after_sync(MPI_Win win, int target, enum reach reach)
{
    if (reach != COMPLETES_AT_ORIGIN)
        for_each_held(win, target, reach == ENDS_EPOCH ? lose : fall_due);
}
