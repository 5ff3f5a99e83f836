#include "mtest/fatal.h"

#include <errno.h>
#include <mpi.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "mtest/events.h"

void mtest_say_fatal(const char *message)
{
    if (mtest_events_enabled())
        mtest_event("fatal", message, NULL);
    else
        fprintf(stderr, "%s: %s\n", program_invocation_short_name, message);
}

void mtest_abort(void)
{
    /* A launcher drops the output that it has not yet read when the job aborts. */
    const struct timespec pause = { .tv_nsec = 50L * 1000 * 1000 };
    int started = 0;
    int ended = 0;

    fflush(NULL);
    if (PMPI_Initialized(&started) == MPI_SUCCESS && started &&
        PMPI_Finalized(&ended) == MPI_SUCCESS && !ended) {
        nanosleep(&pause, NULL);
        PMPI_Abort(MPI_COMM_WORLD, 1);
    }
    exit(1);
}

void mtest_fatal(const char *format, ...)
{
    char message[1024];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    mtest_events_flush();
    mtest_say_fatal(message);
    mtest_abort();
}

void mtest_must(int code, const char *call)
{
    char text[MPI_MAX_ERROR_STRING] = "";
    int length = 0;

    if (code == MPI_SUCCESS)
        return;
    if (PMPI_Error_string(code, text, &length) != MPI_SUCCESS)
        text[0] = '\0';
    mtest_fatal("%.*s returned error %d in Memtrix's own bookkeeping: %s", (int)strcspn(call, "("),
                call, code, text);
}

void *mtest_resize(void *array, size_t count, size_t size)
{
    void *resized = reallocarray(array, count > 0 ? count : 1, size);

    if (!resized)
        mtest_fatal("out of host memory for %zu items of %zu bytes", count, size);
    return resized;
}
