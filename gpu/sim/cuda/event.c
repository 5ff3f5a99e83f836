/* Events. A peer cannot run this process's queued work, so recording an interprocess event counts
 * as a wait: whenever a peer looks, the event's last record is complete.
 */
#include "gpu/sim/cuda/driver.h"

#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>
#include <unistd.h>

enum {
    SHARED_FLAGS = CU_EVENT_INTERPROCESS | CU_EVENT_DISABLE_TIMING,
    ALL_FLAGS = SHARED_FLAGS | CU_EVENT_BLOCKING_SYNC,
    HANDLE_MARK = 0x6d747865,
};

struct CUevent_st {
    struct sim_event place;
    CUcontext context;
    bool is_shared;
    LIST_ENTRY(CUevent_st) link;
};

struct event_handle {
    int32_t mark;
    int32_t pid;
    uint64_t event;
};

static LIST_HEAD(, CUevent_st) events;

static CUresult check(CUevent handle)
{
    const CUresult result = cuda_check_started();
    if (result != CUDA_SUCCESS)
        return result;
    CUevent event = LIST_FIRST(&events);
    while (event && event != handle)
        event = LIST_NEXT(event, link);
    return event ? CUDA_SUCCESS : CUDA_ERROR_INVALID_HANDLE;
}

static CUresult read_event(CUevent handle, struct CUevent_st *copy)
{
    cuda_lock();
    const CUresult result = check(handle);
    if (result == CUDA_SUCCESS)
        *copy = *handle;
    cuda_unlock();
    return result;
}

static CUresult create(CUevent *handle, unsigned flags)
{
    CUcontext context;
    const CUresult result = cuda_current(&context);
    if (result != CUDA_SUCCESS)
        return result;
    if (!handle || flags > ALL_FLAGS || (flags & SHARED_FLAGS) == CU_EVENT_INTERPROCESS)
        return CUDA_ERROR_INVALID_VALUE;
    CUevent event = malloc(sizeof *event);
    if (!event)
        return CUDA_ERROR_OUT_OF_MEMORY;
    *event = (struct CUevent_st){ .context = context, .is_shared = flags & CU_EVENT_INTERPROCESS };
    cuda_lock();
    LIST_INSERT_HEAD(&events, event, link);
    cuda_unlock();
    *handle = event;
    return CUDA_SUCCESS;
}

CUresult cuEventCreate(CUevent *phEvent, unsigned int Flags)
{
    return create(phEvent, Flags);
}

static void destroy(CUevent event)
{
    LIST_REMOVE(event, link);
    free(event);
}

CUresult cuEventDestroy(CUevent hEvent)
{
    cuda_lock();
    const CUresult result = check(hEvent);
    if (result == CUDA_SUCCESS)
        destroy(hEvent);
    cuda_unlock();
    return result;
}

void cuda_events_destroy(CUcontext context)
{
    for (CUevent event = LIST_FIRST(&events), after; event; event = after) {
        after = LIST_NEXT(event, link);
        if (event->context == context)
            destroy(event);
    }
}

static CUresult record(CUevent event, struct sim_stream queue, CUcontext context)
{
    const CUresult result = check(event);
    if (result != CUDA_SUCCESS)
        return result;
    if (event->context != context)
        return CUDA_ERROR_INVALID_HANDLE;
    event->place = sim_stream_record(queue);
    if (event->is_shared)
        sim_event_wait(event->place);
    return CUDA_SUCCESS;
}

CUresult cuEventRecord(CUevent hEvent, CUstream hStream)
{
    struct sim_stream queue;
    CUcontext context;
    CUresult result = cuda_stream_next(hStream, &queue, &context);
    if (result != CUDA_SUCCESS)
        return result;
    cuda_lock();
    result = record(hEvent, queue, context);
    cuda_unlock();
    return result;
}

static CUresult wait_for(CUevent handle)
{
    struct CUevent_st event;
    const CUresult result = read_event(handle, &event);
    if (result == CUDA_SUCCESS)
        sim_event_wait(event.place);
    return result;
}

CUresult cuEventSynchronize(CUevent hEvent)
{
    return wait_for(hEvent);
}

CUresult cuEventQuery(CUevent hEvent)
{
    return wait_for(hEvent);
}

CUresult cuStreamWaitEvent(CUstream hStream, CUevent hEvent, unsigned int Flags)
{
    struct CUevent_st event;
    struct sim_stream queue;
    CUcontext context;
    CUresult result = Flags == 0 ? read_event(hEvent, &event) : CUDA_ERROR_INVALID_VALUE;
    if (result == CUDA_SUCCESS)
        result = cuda_stream_next(hStream, &queue, &context);
    return result == CUDA_SUCCESS ? cuda_result(sim_stream_follow(queue, event.place)) : result;
}

CUresult cuIpcGetEventHandle(CUipcEventHandle *pHandle, CUevent event)
{
    struct CUevent_st copy;
    CUresult result = read_event(event, &copy);
    if (result == CUDA_SUCCESS && !copy.is_shared)
        result = CUDA_ERROR_INVALID_HANDLE;
    const struct event_handle contents = { HANDLE_MARK, getpid(), (uintptr_t)event };
    CUipcEventHandle handle = { 0 };
    memcpy(&handle, &contents, sizeof contents);
    return cuda_answer(result, pHandle, &handle, sizeof handle);
}

CUresult cuIpcOpenEventHandle(CUevent *phEvent, CUipcEventHandle handle)
{
    struct event_handle contents;
    memcpy(&contents, &handle, sizeof contents);
    if (contents.mark != HANDLE_MARK)
        return CUDA_ERROR_INVALID_HANDLE;
    return contents.pid == getpid() ? CUDA_ERROR_INVALID_CONTEXT : create(phEvent, SHARED_FLAGS);
}
