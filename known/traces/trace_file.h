/* For the traces of file calls. They make a file in MTEST_SCRATCH, or else in the current folder.
 */
#ifndef KNOWN_TRACE_FILE_H
#define KNOWN_TRACE_FILE_H

#include "trace.h"

#include <stdlib.h>

static inline MPI_File open_scratch(void)
{
    const char *folder = getenv("MTEST_SCRATCH");
    char path[4096];
    MPI_File file;

    snprintf(path, sizeof path, "%s/trace.dat", folder ? folder : ".");
    MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_ARE_FATAL);
    MPI_File_open(MPI_COMM_WORLD, path, MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE,
                  MPI_INFO_NULL, &file);
    return file;
}

/* Writes two items of a type of ints, then reads two through it as a filetype. Returns how many
 * ints differ from what MPI_Pack makes of the same type. */
static inline int misplaced_ints(MPI_Datatype type)
{
    enum { INTS = 256 };
    int numbers[INTS], packed[INTS], written[INTS] = { 0 }, viewed[INTS] = { 0 };
    int bytes = 0, wrong = 0;
    MPI_File file = open_scratch();

    for (int i = 0; i < INTS; i++)
        numbers[i] = i + 1;
    MPI_Type_commit(&type);
    MPI_Pack(numbers, 2, type, packed, sizeof packed, &bytes, MPI_COMM_SELF);

    const int count = bytes / (int)sizeof(int);

    MPI_File_write_at(file, 0, numbers, 2, type, MPI_STATUS_IGNORE);
    MPI_File_read_at(file, 0, written, count, MPI_INT, MPI_STATUS_IGNORE);
    MPI_File_write_at(file, 0, numbers, INTS, MPI_INT, MPI_STATUS_IGNORE);
    MPI_File_set_view(file, 0, MPI_INT, type, "native", MPI_INFO_NULL);
    MPI_File_read_at(file, 0, viewed, count, MPI_INT, MPI_STATUS_IGNORE);
    MPI_File_close(&file);
    for (int i = 0; i < count; i++)
        wrong += (written[i] != packed[i]) + (viewed[i] != packed[i]);
    return wrong;
}

#endif
