#include "selftest/faults/wrap.h"

static struct call local(struct region input, struct region output)
{
    return (struct call){ .input = input, .output = output };
}

/* `datarep` is null for the MPI's own format, which is taken to be the elements back to back. */
static struct call convert(bool packs, const char *datarep, struct region data, const void *packed,
                           void *position, size_t width)
{
    const MPI_Count start = number_at((struct numbers){ position, width }, 0);
    MPI_Aint size = region_bytes(&data);

    if (datarep)
        MUST(PMPI_Pack_external_size(datarep, (int)data.count, data.type, &size));

    const struct region bytes = region_of((const char *)packed + start, size, MPI_BYTE);
    struct call call = packs ? local(data, bytes) : local(bytes, data);

    call.position = position;
    call.position_width = width;
    return call;
}

/* clang-format off */
#define CONVERTS(packs, datarep)                                                                   \
    convert(packs, datarep, region_of(buf, count, type), packed, position, sizeof(*position))

#define TYPED(P, Count) P(Count, count), P(MPI_Datatype, type)
/* NOLINTBEGIN(bugprone-macro-parentheses): Size is a type. */
#define PACKING(P, Count, Size)                                                                    \
    P(const void *, buf), TYPED(P, Count), P(void *, packed), P(Size, size), P(Size *, position)
#define UNPACKING(P, Count, Size)                                                                  \
    P(const void *, packed), P(Size, size), P(Size *, position), P(void *, buf), TYPED(P, Count)
/* NOLINTEND(bugprone-macro-parentheses) */
#define PACK(P, Count, Displ) PACKING(P, Count, Count), P(MPI_Comm, comm)
#define UNPACK(P, Count, Displ) UNPACKING(P, Count, Count), P(MPI_Comm, comm)
#define PACK_EXTERNAL(P, Count, Size) P(const char *, datarep), PACKING(P, Count, Size)
#define UNPACK_EXTERNAL(P, Count, Size) P(const char *, datarep), UNPACKING(P, Count, Size)
#define REDUCE_LOCAL(P, Count, Displ)                                                              \
    P(const void *, inbuf), P(void *, inoutbuf), TYPED(P, Count), P(MPI_Op, op)

WRAP(BLOCKING, Reduce_local, REDUCE_LOCAL,
     local(region_of(inbuf, count, type), region_of(inoutbuf, count, type)))
WRAP(BLOCKING, Pack, PACK, CONVERTS(true, NULL))
WRAP(BLOCKING, Unpack, UNPACK, CONVERTS(false, NULL))

/* Their sizes are MPI_Aint, and widen to MPI_Count. */
BLOCKING(Pack_external, PACK_EXTERNAL, int, MPI_Aint, CONVERTS(true, datarep))
BLOCKING(Unpack_external, UNPACK_EXTERNAL, int, MPI_Aint, CONVERTS(false, datarep))
#ifdef MTEST_HAVE_LARGE_COUNT
BLOCKING(Pack_external_c, PACK_EXTERNAL, MPI_Count, MPI_Count, CONVERTS(true, datarep))
BLOCKING(Unpack_external_c, UNPACK_EXTERNAL, MPI_Count, MPI_Count, CONVERTS(false, datarep))
#endif
/* clang-format on */
