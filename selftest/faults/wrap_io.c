#include "selftest/faults/wrap.h"

#ifdef MTEST_HAVE_IO

static void skip_own(const struct call *call)
{
    MUST(PMPI_File_seek(call->file, 1, MPI_SEEK_CUR));
}

/* A seek of the shared pointer is collective, so one item too many is moved instead. */
static void skip_shared(const struct call *call)
{
    if (call->delivers)
        MUST(PMPI_File_write_shared(call->file, call->input.base, 1, call->input.type,
                                    MPI_STATUS_IGNORE));
    else
        MUST(PMPI_File_read_shared(call->file, (void *)call->output.base, 1, call->output.type,
                                   MPI_STATUS_IGNORE));
}

static struct call transfer(MPI_File file, struct region buffer, bool writes,
                            void (*skip)(const struct call *call))
{
    return (struct call){
        .input = region_with_blocks(buffer, writes),
        .output = region_with_blocks(buffer, !writes),
        .delivers = writes,
        .counted = true,
        .file = file,
        .skip = skip,
    };
}

/* clang-format off */
#define READS(skip) transfer(fh, region_of(buf, count, type), false, skip)
#define WRITES(skip) transfer(fh, region_of(buf, count, type), true, skip)

#define INTO(P, Count) P(void *, buf), P(Count, count), P(MPI_Datatype, type)
#define FROM(P, Count) P(const void *, buf), P##_SENT(Count, count), P(MPI_Datatype, type)
#define READ(P, Count, Displ) P(MPI_File, fh), INTO(P, Count)
#define WRITE(P, Count, Displ) P(MPI_File, fh), FROM(P, Count)
#define READ_AT(P, Count, Displ) P(MPI_File, fh), P##_OFFSET(MPI_Offset, offset), INTO(P, Count)
#define WRITE_AT(P, Count, Displ) P(MPI_File, fh), P##_OFFSET(MPI_Offset, offset), FROM(P, Count)

/* A read and its write. AT is _AT for calls with an offset, and empty for the others. */
#define WRAP_BOTH(FORM, prefix, suffix, AT, skip)                                                  \
    WRAP(FORM, File_##prefix##read##suffix, READ##AT, READS(skip))                                 \
    WRAP(FORM, File_##prefix##write##suffix, WRITE##AT, WRITES(skip))

#define WRAP_WITH_I_FORMS(suffix, AT, skip)                                                        \
    WRAP_BOTH(WITH_STATUS, , suffix, AT, skip)                                                     \
    WRAP_BOTH(NONBLOCKING, i, suffix, AT, skip)

#define WRAP_END(Name, Buffer)                                                                     \
    int MPI_##Name(MPI_File fh, Buffer buf, MPI_Status *status)                                    \
    {                                                                                              \
        MPI_Status own, *real = status == MPI_STATUS_IGNORE ? &own : status;                       \
        const int error = PMPI_##Name(fh, buf, real);                                              \
        return error == MPI_SUCCESS ? pending_end_file(fh, real, real == status) : error;          \
    }

#define WRAP_SPLIT(suffix, AT, skip)                                                               \
    WRAP_BOTH(UNFINISHED, , suffix##_begin, AT, skip)                                              \
    WRAP_END(File_read##suffix##_end, void *)                                                      \
    WRAP_END(File_write##suffix##_end, const void *)

WRAP_WITH_I_FORMS(, , skip_own)
WRAP_WITH_I_FORMS(_all, , skip_own)
WRAP_WITH_I_FORMS(_at, _AT, NULL)
WRAP_WITH_I_FORMS(_at_all, _AT, NULL)
WRAP_WITH_I_FORMS(_shared, , skip_shared)
WRAP_BOTH(WITH_STATUS, , _ordered, , skip_shared)
WRAP_SPLIT(_all, , skip_own)
WRAP_SPLIT(_at_all, _AT, NULL)
WRAP_SPLIT(_ordered, , skip_shared)
/* clang-format on */

#endif
