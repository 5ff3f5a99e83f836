/* Copies, and the queue in which they lie until something waits. All streams share one queue. */
#include "gpu/sim/core.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

struct work {
    enum { WORK_COPY, WORK_FILL, WORK_FOLLOW } action;
    unsigned char *to;
    const unsigned char *from;
    size_t size;
    unsigned char byte;
    bool is_staged; /* the source is a copy, kept behind this structure */
    struct sim_event followed;
    struct sim_event place;
    TAILQ_ENTRY(work) link;
};

static TAILQ_HEAD(work_queue, work) queue = TAILQ_HEAD_INITIALIZER(queue);
static uint64_t last_position;

/* Checks a range, and finds where the core can reach it. */
static enum sim_result reach(const void *address, size_t size, unsigned char **bytes)
{
    const struct sim_block *block = sim_table_find(address);
    if (!block) {
        *bytes = (unsigned char *)address;
        const bool on_device = sim_overlap(address, size, sim_state.addresses, sim_state.span);
        return address && !on_device ? SIM_OK : SIM_NOT_ALLOCATED;
    }
    const size_t offset = (uintptr_t)address - (uintptr_t)block->allocation.base;
    /* Open memory is copied through the caller's own mapping, whose pages are already there. */
    *bytes = sim_state.access == SIM_OPEN ? (unsigned char *)address : block->bytes + offset;
    if (size > block->allocation.size - offset)
        return SIM_OUT_OF_BOUNDS;
    return block->allocation.origin != SIM_VIRTUAL || sim_chunks_allow(address, size)
               ? SIM_OK
               : SIM_BAD_MAPPING;
}

static enum sim_result plan_copy(struct work *work, void *to, const void *from, size_t size)
{
    unsigned char *source;
    const enum sim_result result = reach(from, size, &source);
    *work = (struct work){ .action = WORK_COPY, .from = source, .size = size };
    return result == SIM_OK ? reach(to, size, &work->to) : result;
}

static enum sim_result enqueue(struct sim_stream stream, const struct work *plan)
{
    struct work *work = malloc(sizeof *work + (plan->is_staged ? plan->size : 0));
    if (!work)
        return SIM_NO_MEMORY;
    *work = *plan;
    if (plan->is_staged)
        work->from = memcpy(work + 1, plan->from, plan->size);
    work->place = (struct sim_event){ stream.id, ++last_position };
    TAILQ_INSERT_TAIL(&queue, work, link);
    return SIM_OK;
}

/* What a stream follows lies earlier in the queue, so the recursion ends, and spares `next`. */
/* NOLINTBEGIN(clang-analyzer-unix.Malloc): it does not see TAILQ_REMOVE update the head. */
static void run_until(struct sim_event event)
{
    struct work *next;
    for (struct work *work = TAILQ_FIRST(&queue); work; work = next) {
        if (work->place.position > event.position)
            return;
        next = TAILQ_NEXT(work, link);
        if (work->place.stream != event.stream)
            continue;
        TAILQ_REMOVE(&queue, work, link);
        switch (work->action) {
        case WORK_COPY:
            memmove(work->to, work->from, work->size);
            break;
        case WORK_FILL:
            memset(work->to, work->byte, work->size);
            break;
        case WORK_FOLLOW:
            run_until(work->followed);
            break;
        }
        free(work);
    }
}
/* NOLINTEND(clang-analyzer-unix.Malloc) */

static bool uses(const struct work *work, const struct sim_block *block)
{
    const void *bytes = sim_state.access == SIM_OPEN ? block->allocation.base : block->bytes;
    const size_t size = block->allocation.size;
    return (work->to && sim_overlap(work->to, work->size, bytes, size)) ||
           (work->from && sim_overlap(work->from, work->size, bytes, size));
}

void sim_finish_work_on(const struct sim_block *block)
{
    struct work *work = TAILQ_LAST(&queue, work_queue);
    while (work) {
        if (uses(work, block)) {
            run_until(work->place);
            work = TAILQ_LAST(&queue, work_queue);
        } else {
            work = TAILQ_PREV(work, work_queue, link);
        }
    }
}

void sim_drop_work(void)
{
    struct work *next;
    for (struct work *work = TAILQ_FIRST(&queue); work; work = next) {
        next = TAILQ_NEXT(work, link);
        free(work);
    }
    TAILQ_INIT(&queue);
}

struct sim_stream sim_stream_create(void)
{
    static _Atomic uint64_t last_id;
    return (struct sim_stream){ ++last_id };
}

enum sim_result sim_copy(void *to, const void *from, size_t size)
{
    if (size == 0)
        return SIM_OK;
    struct work work;
    sim_lock();
    const enum sim_result result = plan_copy(&work, to, from, size);
    if (result == SIM_OK)
        memmove(work.to, work.from, size);
    sim_unlock();
    return result;
}

static enum sim_result queue_copy(struct sim_stream stream, void *to, const void *from, size_t size,
                                  bool is_staged)
{
    if (size == 0)
        return SIM_OK;
    struct work work;
    sim_lock();
    enum sim_result result = plan_copy(&work, to, from, size);
    work.is_staged = is_staged;
    if (result == SIM_OK)
        result = enqueue(stream, &work);
    sim_unlock();
    return result;
}

enum sim_result sim_stream_copy(struct sim_stream stream, void *to, const void *from, size_t size)
{
    return queue_copy(stream, to, from, size, false);
}

enum sim_result sim_stream_copy_staged(struct sim_stream stream, void *to, const void *from,
                                       size_t size)
{
    return queue_copy(stream, to, from, size, true);
}

enum sim_result sim_stream_fill(struct sim_stream stream, void *to, unsigned char byte, size_t size)
{
    if (size == 0)
        return SIM_OK;
    struct work work = { .action = WORK_FILL, .size = size, .byte = byte };
    sim_lock();
    enum sim_result result = reach(to, size, &work.to);
    if (result == SIM_OK)
        result = enqueue(stream, &work);
    sim_unlock();
    return result;
}

enum sim_result sim_stream_follow(struct sim_stream stream, struct sim_event event)
{
    const struct work work = { .action = WORK_FOLLOW, .followed = event };
    sim_lock();
    const enum sim_result result = enqueue(stream, &work);
    sim_unlock();
    return result;
}

struct sim_event sim_stream_record(struct sim_stream stream)
{
    sim_lock();
    const struct sim_event event = { stream.id, last_position };
    sim_unlock();
    return event;
}

void sim_event_wait(struct sim_event event)
{
    sim_lock();
    run_until(event);
    sim_unlock();
}

void sim_stream_wait(struct sim_stream stream)
{
    sim_event_wait(sim_stream_record(stream));
}

void sim_wait_all(void)
{
    sim_lock();
    while (!TAILQ_EMPTY(&queue))
        run_until(TAILQ_FIRST(&queue)->place);
    sim_unlock();
}
