#include "mtest/fatal.h"

#include <errno.h>
#include <mpi.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "mtest/error_class.h"
#include "mtest/events.h"
#include "mtest/symptom.h"

static void (*reporter)(const char *reason);

void mtest_say_fatal(const char *message, const char *cause)
{
    if (mtest_events_enabled())
        mtest_event("fatal", message, cause, NULL);
    else
        fprintf(stderr, "%s: %s\n", program_invocation_short_name, message);
}

static bool mpi_is_running(void)
{
    int started = 0;
    int ended = 0;

    return PMPI_Initialized(&started) == MPI_SUCCESS && started &&
           PMPI_Finalized(&ended) == MPI_SUCCESS && !ended;
}

void mtest_say_crash(const char *id, const char *reason)
{
    int rank = 0;

    if (!mpi_is_running() || PMPI_Comm_rank(MPI_COMM_WORLD, &rank) != MPI_SUCCESS)
        rank = 0;
    if (mtest_events_enabled())
        mtest_event("crash", id, mtest_digits(rank, 10).text, reason,
                    mtest_symptom_names()[MTEST_OTHER_CRASH], NULL);
    else
        fprintf(stderr, "%s: %s\n", *id ? id : program_invocation_short_name, reason);
}

void mtest_on_giving_up(void (*report)(const char *reason))
{
    reporter = report;
}

void mtest_abort(void)
{
    /* A launcher drops the output that it has not yet read when the job aborts. */
    const struct timespec pause = { .tv_nsec = 50L * 1000 * 1000 };

    fflush(NULL);
    if (mpi_is_running()) {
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
    mtest_say_fatal(message, "");
    mtest_abort();
}

void mtest_give_up(const char *format, ...)
{
    char reason[1024];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    mtest_events_flush();
    if (reporter)
        reporter(reason);
    else
        mtest_say_crash("", reason);
    mtest_abort();
}

void mtest_must(int code, const char *call)
{
    char text[MPI_MAX_ERROR_STRING] = "";

    if (code == MPI_SUCCESS)
        return;
    mtest_error_text(code, text);
    mtest_give_up("%.*s returned error %d in Memtrix's own bookkeeping: %s",
                  (int)strcspn(call, "("), call, code, text);
}

void *mtest_resize(void *array, size_t count, size_t size)
{
    void *resized = reallocarray(array, count > 0 ? count : 1, size);

    if (!resized)
        mtest_give_up("out of host memory for %zu items of %zu bytes", count, size);
    return resized;
}
