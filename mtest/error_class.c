#include "mtest/error_class.h"

#include <stddef.h>
#include <stdio.h>

/* clang-format off */
#define CLASS(name) { MPI_ERR_##name, "MPI_ERR_" #name }
/* clang-format on */

const char *mtest_error_class_name(int error_class)
{
    const struct {
        int number;
        const char *name;
    } classes[] = { CLASS(BUFFER),
                    CLASS(COUNT),
                    CLASS(TYPE),
                    CLASS(TAG),
                    CLASS(COMM),
                    CLASS(RANK),
                    CLASS(REQUEST),
                    CLASS(ROOT),
                    CLASS(GROUP),
                    CLASS(OP),
                    CLASS(TOPOLOGY),
                    CLASS(DIMS),
                    CLASS(ARG),
                    CLASS(TRUNCATE),
                    CLASS(OTHER),
                    CLASS(INTERN),
                    CLASS(IN_STATUS),
                    CLASS(PENDING),
                    CLASS(KEYVAL),
                    CLASS(NO_MEM),
                    CLASS(BASE),
                    CLASS(INFO),
                    CLASS(WIN),
                    CLASS(SIZE),
                    CLASS(DISP),
                    CLASS(LOCKTYPE),
                    CLASS(ASSERT),
                    CLASS(RMA_CONFLICT),
                    CLASS(RMA_SYNC),
                    CLASS(RMA_RANGE),
                    CLASS(RMA_ATTACH),
                    CLASS(RMA_SHARED),
                    CLASS(RMA_FLAVOR),
                    CLASS(FILE),
                    CLASS(NOT_SAME),
                    CLASS(AMODE),
                    CLASS(UNSUPPORTED_DATAREP),
                    CLASS(UNSUPPORTED_OPERATION),
                    CLASS(NO_SUCH_FILE),
                    CLASS(FILE_EXISTS),
                    CLASS(BAD_FILE),
                    CLASS(ACCESS),
                    CLASS(NO_SPACE),
                    CLASS(QUOTA),
                    CLASS(READ_ONLY),
                    CLASS(FILE_IN_USE),
                    CLASS(CONVERSION),
                    CLASS(IO) };

    for (size_t i = 0; i < sizeof classes / sizeof *classes; i++) {
        if (classes[i].number == error_class)
            return classes[i].name;
    }
    return "MPI_ERR_UNKNOWN";
}

void mtest_error_text(int code, char text[MPI_MAX_ERROR_STRING])
{
    /* MPICH 4.0 writes a deep error stack past MPI_MAX_ERROR_STRING. */
    char room[32 * MPI_MAX_ERROR_STRING] = "";
    int length = 0;

    if (PMPI_Error_string(code, room, &length) == MPI_SUCCESS)
        snprintf(text, MPI_MAX_ERROR_STRING, "%.*s", MPI_MAX_ERROR_STRING - 1, room);
    else
        snprintf(text, MPI_MAX_ERROR_STRING, "code %d", code);
}
