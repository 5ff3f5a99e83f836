/* Checks the status of a receive, for tests written for MPICH's suite. */
#include "mtest/compat/mpitest.h"
#include "mtest/fatal.h"
#include "mtest/features.h"
#include "mtest/world.h"

int MTestIsBasicDtype(MPI_Datatype type)
{
    int combiner = 0;

#ifdef MTEST_HAVE_LARGE_COUNT
    /* The older call refuses a type that was made with large counts. */
    MPI_Count unused[4];

    MTEST_MUST(
        PMPI_Type_get_envelope_c(type, &unused[0], &unused[1], &unused[2], &unused[3], &combiner));
#else
    int unused[3];

    MTEST_MUST(PMPI_Type_get_envelope(type, &unused[0], &unused[1], &unused[2], &combiner));
#endif
    return combiner == MPI_COMBINER_NAMED;
}

static int differs(const char *field, int expected, int found, bool verbose)
{
    if (expected != found && verbose)
        fprintf(stderr, "rank %d: status %s: expected %d, found %d\n", mtest_world()->rank, field,
                expected, found);
    return expected != found;
}

int MTestCheckStatus(const MPI_Status *status, MPI_Datatype type, int count, int source, int tag,
                     bool verbose)
{
    int errors = 0;

    if (source != MPI_ANY_SOURCE)
        errors += differs("source", source, status->MPI_SOURCE, verbose);
    if (tag != MPI_ANY_TAG)
        errors += differs("tag", tag, status->MPI_TAG, verbose);
    if (MTestIsBasicDtype(type)) {
        int found = 0;

        MTEST_MUST(MPI_Get_count(status, type, &found));
        errors += differs("count", count, found, verbose);
    }
    return errors;
}
