#include "selftest/faults/trespass.h"

#include "selftest/faults/settings.h"
#include "selftest/faults/support.h"

enum { NOBODY = -1 };

static int locked = NOBODY;

bool trespass_begin(int target)
{
    const struct fault *fault = settings_get()->fault;

    if (fault && fault->spoil == trespass_wait)
        locked = target;
    return locked != NOBODY;
}

void trespass_end(void)
{
    if (locked != NOBODY && settings_get()->own_rank == settings_get()->rank)
        MUST(PMPI_Send(NULL, 0, MPI_BYTE, locked, INJECTOR_TAG, MPI_COMM_WORLD));
    locked = NOBODY;
}

bool trespass_wait(struct call *call)
{
    if (!call->receives || locked != settings_get()->own_rank)
        return false;
    MUST(PMPI_Recv(NULL, 0, MPI_BYTE, settings_get()->rank, INJECTOR_TAG, MPI_COMM_WORLD,
                   MPI_STATUS_IGNORE));
    locked = NOBODY;
    return true;
}
