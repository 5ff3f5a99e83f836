/* Start, end and verdict of a test written for MPICH's suite. */
#include <strings.h>

#include "mtest/backtrace.h"
#include "mtest/compat/contexts.h"
#include "mtest/compat/errors.h"
#include "mtest/compat/mpitest.h"
#include "mtest/fatal.h"
#include "mtest/parse.h"
#include "mtest/world.h"

static bool finalized;

void MTest_Init_thread(int *argc, char ***argv, int required, int *provided)
{
    if (mtest_world()->size == 0) {
        const struct mtest_start start = { .thread_level = required, .borrow_world = true };

        mtest_world_start(&start, argc, argv);
        mtest_backtrace_on_crash();
    }
    if (provided)
        *provided = mtest_world()->thread_level;
}

static int default_thread_level(void)
{
    static const char *const names[] = { "single", "funneled", "serialized", "multiple", NULL };
    const int levels[] = { MPI_THREAD_SINGLE, MPI_THREAD_FUNNELED, MPI_THREAD_SERIALIZED,
                           MPI_THREAD_MULTIPLE };
    const char *text = getenv("MPITEST_THREADLEVEL_DEFAULT");

    if (!text || !*text)
        return MPI_THREAD_SINGLE;
    for (size_t i = 0; names[i]; i++) {
        if (strcasecmp(text, names[i]) == 0)
            return levels[i];
    }
    mtest_unknown("MPITEST_THREADLEVEL_DEFAULT", text, names);
}

void MTest_Init(int *argc, char ***argv)
{
    MTest_Init_thread(argc, argv, default_thread_level(), NULL);
}

void MTest_Finalize(int errs)
{
    /* Negative counts must not cancel those of other ranks. */
    const long long mine = llabs(errs) + mtest_compat_error_count();
    long long all = 0;

    MTest_Init(NULL, NULL);
    MTEST_MUST(PMPI_Allreduce(&mine, &all, 1, MPI_LONG_LONG, MPI_SUM, mtest_world()->comm));
    if (mtest_world()->rank == 0 && all > 0)
        printf(" Found %lld errors\n", all);
    else if (mtest_world()->rank == 0)
        puts(" No Errors");
    if (fflush(stdout) != 0)
        mtest_fatal("the verdict cannot be written");
    mtest_compat_release_contexts();
    mtest_world_end(NULL);
    finalized = true;
}

int mtest_finalize_once(void)
{
    return finalized ? MPI_SUCCESS : (MPI_Finalize)();
}

int MTestReturnValue(int errs)
{
    const char *setting = getenv("MPITEST_RETURN_WITH_CODE");

    if (setting && (strcasecmp(setting, "no") == 0 || strcasecmp(setting, "false") == 0))
        return 0;
    return errs != 0 || mtest_compat_error_count() > 0;
}
