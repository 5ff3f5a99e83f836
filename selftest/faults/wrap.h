/* Makes the wrappers of a call's forms from one description.
 *
 * A list of parameters is a macro LIST(P, Count, Displ) that names each as P(type, name), with
 * the types that widen in a _c form as Count and Displ. It serves to declare and to pass them.
 * Three kinds of parameter let a fault change the real call:
 *
 *   P##_SENT    a count that is 0 if the data is to be dropped
 *   P##_OP      an op that is MPI_NO_OP then
 *   P##_OFFSET  an offset in a file or a window
 *
 * A description is an expression over those names, and gives a struct call. */
#ifndef FAULTS_WRAP_H
#define FAULTS_WRAP_H

#include "mtest/features.h"
#include "selftest/faults/pending.h"
#include "selftest/faults/support.h"

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and names. */
#define DECLARE(type, name) type name
#define DECLARE_SENT DECLARE
#define DECLARE_OP DECLARE
#define DECLARE_OFFSET DECLARE
#define PASS(type, name) name
#define PASS_SENT(type, name) (call_is_dropped(&call) ? 0 : name)
#define PASS_OP(type, name) (call_is_dropped(&call) ? MPI_NO_OP : name)
#define PASS_OFFSET(type, name) call_offset(&call, name)

/* The forms. Each wraps one function, and adds the parameters that the form has at its end. */

#define BLOCKING(Name, LIST, Count, Displ, description)                                            \
    int MPI_##Name(LIST(DECLARE, Count, Displ))                                                    \
    {                                                                                              \
        struct call call = named(description, __func__, MPI_STATUS_IGNORE);                        \
        if (call_begin(&call))                                                                     \
            call.error = PMPI_##Name(LIST(PASS, Count, Displ));                                    \
        return call_end(&call);                                                                    \
    }

#define WITH_STATUS(Name, LIST, Count, Displ, description)                                         \
    int MPI_##Name(LIST(DECLARE, Count, Displ), MPI_Status *status)                                \
    {                                                                                              \
        struct call call = named(description, __func__, status);                                   \
        if (call_begin(&call))                                                                     \
            call.error = PMPI_##Name(LIST(PASS, Count, Displ), call.status);                       \
        return call_end(&call);                                                                    \
    }

/* Complete at a window's synchronisation, or at the end of a split collective. */
#define UNFINISHED(Name, LIST, Count, Displ, description)                                          \
    int MPI_##Name(LIST(DECLARE, Count, Displ))                                                    \
    {                                                                                              \
        struct call call = named(description, __func__, MPI_STATUS_IGNORE);                        \
        if (call_begin(&call))                                                                     \
            call.error = PMPI_##Name(LIST(PASS, Count, Displ));                                    \
        return pending_add(&call, MPI_REQUEST_NULL);                                               \
    }

#define NONBLOCKING(Name, LIST, Count, Displ, description)                                         \
    int MPI_##Name(LIST(DECLARE, Count, Displ), MPI_Request *request)                              \
    {                                                                                              \
        struct call call = named(description, __func__, MPI_STATUS_IGNORE);                        \
        if (call_begin(&call))                                                                     \
            call.error = PMPI_##Name(LIST(PASS, Count, Displ), request);                           \
        return pending_add(&call, *request);                                                       \
    }

#define PERSISTENT(Name, LIST, Count, Displ, description)                                          \
    int MPI_##Name(LIST(DECLARE, Count, Displ), MPI_Request *request)                              \
    {                                                                                              \
        struct call call = named(description, __func__, MPI_STATUS_IGNORE);                        \
        call.error = PMPI_##Name(LIST(PASS, Count, Displ), request);                               \
        return pending_add_persistent(&call, *request);                                            \
    }

#define PERSISTENT_WITH_INFO(Name, LIST, Count, Displ, description)                                \
    int MPI_##Name(LIST(DECLARE, Count, Displ), MPI_Info info, MPI_Request *request)               \
    {                                                                                              \
        struct call call = named(description, __func__, MPI_STATUS_IGNORE);                        \
        call.error = PMPI_##Name(LIST(PASS, Count, Displ), info, request);                         \
        return pending_add_persistent(&call, *request);                                            \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

/* A form and its _c twin. */
#ifdef MTEST_HAVE_LARGE_COUNT
#define WRAP(FORM, Name, LIST, description)                                                        \
    FORM(Name, LIST, int, int, description) FORM(Name##_c, LIST, MPI_Count, MPI_Aint, description)
#else
#define WRAP(FORM, Name, LIST, description) FORM(Name, LIST, int, int, description)
#endif

#ifdef MTEST_HAVE_PERSISTENT_COLLECTIVES
#define WRAP_COLLECTIVE_INIT(...) WRAP(PERSISTENT_WITH_INFO, __VA_ARGS__)
#else
#define WRAP_COLLECTIVE_INIT(...)
#endif

#define WRAP_COLLECTIVE(Name, Iname, LIST, description)                                            \
    WRAP(BLOCKING, Name, LIST, description)                                                        \
    WRAP(NONBLOCKING, Iname, LIST, description)                                                    \
    WRAP_COLLECTIVE_INIT(Name##_init, LIST, description)

static inline struct call named(struct call call, const char *name, MPI_Status *status)
{
    call.name = name;
    call.status = status;
    return call;
}

#endif
