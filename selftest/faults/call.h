/* A wrapper describes its arguments in a struct call, and knows nothing of the faults:
 *
 *     struct call call = { .comm = comm, .input = { .base = buf, .count = count, .type = type } };
 *
 *     if (call_begin(&call, __func__))
 *         call.error = PMPI_Send(buf, count, type, dest, tag, comm);
 *     return call_end(&call);
 */
#ifndef FAULTS_CALL_H
#define FAULTS_CALL_H

#include <stdbool.h>

#include "selftest/faults/region.h"

/* The output combines the inputs of ranks 0 to `ranks` - 1, from element `first` on. */
struct reduction {
    bool present;
    MPI_Op op;
    int ranks;
    size_t first;
};

struct call {
    struct region input;
    struct region output; /* none where the standard defines no result */
    struct region unused; /* an argument that this rank must leave alone */
    struct reduction reduction;
    MPI_Status *status; /* for a blocking receive; call_begin replaces MPI_STATUS_IGNORE */
    MPI_Comm comm;
    int error;
    bool in_place; /* the output overwrites the input */
    bool receives; /* the status counts, and tells how much of the output was written */

    /* The rest belongs to the injector. */
    bool armed;
    const char *name;
    struct region posted; /* the output as it was described */
    struct image saved;   /* what the fault keeps from before the call */
    MPI_Status own_status;
};

/* False if the real call is not to be made. */
bool call_begin(struct call *call, const char *name);

/* Both return the error code for the caller. call_defer leaves the end to the wait or test that
 * completes the request: the call's arrays and handles must last until then. */
int call_end(struct call *call);
int call_defer(struct call *call, const MPI_Request *request);

/* Ends the call that was deferred on `request`, if there is one. `status` is the real one, and
 * `status_wanted` says whether the caller will see it. */
int call_complete(MPI_Request request, MPI_Status *status, bool status_wanted);

#endif
