#include "mtest/verdict.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "mtest/events.h"
#include "mtest/fatal.h"
#include "mtest/mtest.h"
#include "mtest/world.h"

enum { SECONDS_TO_WAIT_AFTER_ERROR = 1 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static const char *volatile current_id = "";
static struct mtest_tally mine;
static char message[MTEST_MESSAGE_SIZE];

static void enter(void)
{
    if (pthread_mutex_lock(&lock) != 0)
        mtest_fatal("the verdict cannot be locked");
}

static void leave(void)
{
    if (pthread_mutex_unlock(&lock) != 0)
        mtest_fatal("the verdict cannot be unlocked");
}

void mtest_verdict_begin(const char *id)
{
    mine = (struct mtest_tally){ .ranks = 1 };
    message[0] = '\0';
    current_id = id;
}

const char *mtest_current_id(void)
{
    return current_id;
}

void mtest_count_check(size_t bytes)
{
    enter();
    mine.checks++;
    mine.bytes += bytes;
    leave();
}

bool mtest_had_mpi_error(void)
{
    enter();
    const bool had = mine.mpi_errors > 0;
    leave();
    return had;
}

void mtest_fail(const char *format, ...)
{
    va_list arguments;

    enter();
    if (!mine.failed) {
        const int length = snprintf(message, sizeof message, "rank %d: ", mtest_world()->rank);

        va_start(arguments, format);
        vsnprintf(message + length, sizeof message - length, format, arguments);
        va_end(arguments);
        mine.failed = 1;
    }
    leave();
}

void mtest_add_to_failure(const char *format, ...)
{
    va_list arguments;

    enter();
    const size_t length = strlen(message);

    va_start(arguments, format);
    vsnprintf(message + length, sizeof message - length, format, arguments);
    va_end(arguments);
    leave();
}

void mtest_skip(const char *format, ...)
{
    va_list arguments;

    enter();
    if (!mine.failed && !mine.skipped) {
        va_start(arguments, format);
        vsnprintf(message, sizeof message, format, arguments);
        va_end(arguments);
        mine.skipped = 1;
    }
    leave();
}

bool mtest_check_mpi(int code, const char *call)
{
    char text[MPI_MAX_ERROR_STRING] = "";
    int length = 0;

    if (code == MPI_SUCCESS)
        return true;
    if (PMPI_Error_string(code, text, &length) != MPI_SUCCESS)
        snprintf(text, sizeof text, "code %d", code);
    mtest_fail("%.*s returned an error: %s", (int)strcspn(call, "("), call, text);

    enter();
    if (!mine.mpi_errors)
        mtest_event("note", current_id, mtest_digits(mtest_world()->rank, 10).text,
                    strchr(message, ':') + 2, NULL);
    mine.mpi_errors = 1;
    leave();
    return false;
}

void mtest_verdict_report(const char *id, const struct mtest_verdict *verdict, double seconds)
{
    static const char *const outcomes[] = { "pass", "fail", "skip" };
    char time[32];

    snprintf(time, sizeof time, "%.6f", seconds);
    mtest_event_later("end", id, outcomes[verdict->outcome], mtest_digits(verdict->bytes, 10).text,
                      time, verdict->message, NULL);
    if (!mtest_events_enabled() && verdict->outcome == MTEST_FAIL) {
        printf("%s: %s\n", id, verdict->message);
        fflush(stdout);
    }
}

static _Noreturn void give_up_on_peers(void)
{
    struct mtest_verdict verdict = { .outcome = MTEST_FAIL, .bytes = mine.bytes };

    snprintf(verdict.message, sizeof verdict.message, "%s", message);
    mtest_verdict_report(current_id, &verdict, SECONDS_TO_WAIT_AFTER_ERROR);
    mtest_events_flush();
    if (!mtest_events_enabled())
        printf(" Found 1 errors\n");
    mtest_abort();
}

static void wait_for_peers(MPI_Request *request)
{
    if (!mine.mpi_errors) {
        MTEST_MUST(PMPI_Wait(request, MPI_STATUS_IGNORE));
        return;
    }

    const double deadline = PMPI_Wtime() + SECONDS_TO_WAIT_AFTER_ERROR;

    for (int done = 0; !done;) {
        if (PMPI_Wtime() > deadline)
            give_up_on_peers();
        MTEST_MUST(PMPI_Test(request, &done, MPI_STATUS_IGNORE));
    }
}

struct mtest_tally mtest_agree(enum mtest_standing standing)
{
    struct mtest_tally all = { 0 };
    MPI_Request request = MPI_REQUEST_NULL;

    mine.finished = standing == MTEST_FINISHED;
    mine.short_of_memory = standing == MTEST_SHORT_OF_MEMORY;
    MTEST_MUST(PMPI_Iallreduce(&mine, &all, sizeof mine / sizeof(long long), MPI_LONG_LONG, MPI_SUM,
                               mtest_world()->comm, &request));
    wait_for_peers(&request);

    /* The verdict passes through the MPI under test, which must not lose a failure unseen. */
    if (all.ranks != mtest_world()->size || all.failed < mine.failed)
        mtest_fatal("this MPI cannot add integers in host memory, so no verdict can be trusted");
    return all;
}

/* Brings rank 0 the message of the lowest rank that has one. */
static void fetch_message(bool have_one, char fetched[MTEST_MESSAGE_SIZE])
{
    const struct mtest_world *world = mtest_world();
    const int candidate = have_one ? world->rank : world->size;
    int speaker = 0;

    MTEST_MUST(PMPI_Allreduce(&candidate, &speaker, 1, MPI_INT, MPI_MIN, world->comm));
    memcpy(fetched, message, MTEST_MESSAGE_SIZE);
    MTEST_MUST(PMPI_Bcast(fetched, MTEST_MESSAGE_SIZE, MPI_CHAR, speaker, world->comm));
}

void mtest_verdict_end(struct mtest_verdict *verdict)
{
    struct mtest_tally all;

    do
        all = mtest_agree(MTEST_FINISHED);
    while (all.finished < all.ranks);

    verdict->bytes = all.bytes;
    verdict->mpi_error = all.mpi_errors > 0;
    verdict->message[0] = '\0';
    if (all.failed > 0) {
        verdict->outcome = MTEST_FAIL;
        fetch_message(mine.failed, verdict->message);

        const size_t length = strlen(verdict->message);

        if (all.failed > 1)
            snprintf(verdict->message + length, sizeof verdict->message - length,
                     " (%lld of %lld ranks failed)", all.failed, all.ranks);
    } else if (all.skipped > 0) {
        verdict->outcome = MTEST_SKIP;
        fetch_message(mine.skipped, verdict->message);
    } else if (all.checks == 0) {
        verdict->outcome = MTEST_FAIL;
        snprintf(verdict->message, sizeof verdict->message, "no rank verified anything");
    } else {
        verdict->outcome = MTEST_PASS;
    }
    current_id = "";
}
