#include "selftest/faults/call.h"

#include <fnmatch.h>
#include <pthread.h>
#include <stdlib.h>

#include "selftest/faults/settings.h"
#include "selftest/faults/support.h"

struct deferred {
    struct deferred *next;
    MPI_Request request;
    struct call call;
};

static struct deferred *deferred_calls;
static pthread_mutex_t deferred_lock = PTHREAD_MUTEX_INITIALIZER;

static size_t call_bytes(const struct call *call)
{
    size_t input = region_bytes(&call->input), output = region_bytes(&call->posted);

    return input > output ? input : output;
}

static bool selects(const struct settings *settings, const struct call *call)
{
    return settings->fault && fnmatch(settings->calls, call->name, FNM_CASEFOLD) == 0 &&
           (settings->fault->collective || settings->rank == settings->own_rank) &&
           call_bytes(call) >= settings->min_bytes && (call->in_place || !settings->in_place_only);
}

bool call_begin(struct call *call, const char *name)
{
    const struct settings *settings = settings_get();

    call->name = name;
    call->posted = call->output;
    if (call->receives && call->status == MPI_STATUS_IGNORE)
        call->status = &call->own_status;
    if (!selects(settings, call))
        return true;
    call->armed = true;
    if (settings->fault->prepare)
        settings->fault->prepare(call);
    if (settings->fault->replace) {
        settings_log(call->name, call_bytes(call));
        settings->fault->replace(call);
        return false;
    }
    return true;
}

static void trim_to_message(struct call *call)
{
    int count;

    MUST(PMPI_Get_count(call->status, call->output.type, &count));
    call->output.count = count == MPI_UNDEFINED ? 0 : count;
}

int call_end(struct call *call)
{
    const struct fault *fault = settings_get()->fault;

    if (call->armed && fault->spoil && call->error == MPI_SUCCESS) {
        if (call->receives)
            trim_to_message(call);
        if (!call->receives || call->status == &call->own_status)
            call->status = NULL;
        if (fault->spoil(call))
            settings_log(call->name, call_bytes(call));
    }
    free(call->saved.bytes);
    return call->error;
}

int call_defer(struct call *call, const MPI_Request *request)
{
    struct deferred *entry;

    if (!call->armed || call->error != MPI_SUCCESS)
        return call_end(call);
    entry = injector_alloc(sizeof(*entry));
    MUST(pthread_mutex_lock(&deferred_lock));
    *entry = (struct deferred){ .next = deferred_calls, .request = *request, .call = *call };
    deferred_calls = entry;
    MUST(pthread_mutex_unlock(&deferred_lock));
    return MPI_SUCCESS;
}

/* Requests that were complete from the start may share a handle, so each takes one entry. */
static struct deferred *take_deferred(MPI_Request request)
{
    struct deferred **link = &deferred_calls, *entry;

    MUST(pthread_mutex_lock(&deferred_lock));
    while (*link && (*link)->request != request)
        link = &(*link)->next;
    entry = *link;
    if (entry)
        *link = entry->next;
    MUST(pthread_mutex_unlock(&deferred_lock));
    return entry;
}

int call_complete(MPI_Request request, MPI_Status *status, bool status_wanted)
{
    struct deferred *entry = take_deferred(request);
    int error;

    if (!entry)
        return MPI_SUCCESS;
    entry->call.own_status = *status;
    entry->call.status = status_wanted ? status : &entry->call.own_status;
    error = call_end(&entry->call);
    free(entry);
    return error;
}
