/* Calls that move no data. A fault strikes one only if MEMTRIX_FAULT_CALL is exactly its name. */
#include <stdarg.h>
#include <string.h>

#include "mtest/protocol.h"
#include "selftest/faults/aftermath.h"
#include "selftest/faults/settings.h"

static int outcome_of(const char *name)
{
    struct call call = { .name = name, .status = MPI_STATUS_IGNORE };

    if (strcmp(settings_get()->calls, name) != 0)
        return MPI_SUCCESS;
    call_begin(&call);
    return call_end(&call);
}

int MPI_Pcontrol(const int level, ...)
{
    va_list arguments;

    if (level != MTEST_PCONTROL_CELL)
        return MPI_SUCCESS;
    linger_strike();
    va_start(arguments, level);
    settings_begin_cell(va_arg(arguments, const char *));
    va_end(arguments);
    return outcome_of(__func__);
}

int MPI_Finalize(void)
{
    const int error = outcome_of(__func__);

    return error == MPI_SUCCESS ? PMPI_Finalize() : error;
}
