/* OpenSHMEM's collectives over an active set. */
#include <pshmem.h>
#include <shmem.h>

#include "selftest/faults/wrap.h"

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and lists. */
#define WRAP_SHMEM(name, parameters, arguments, in, out)                                           \
    void shmem_##name parameters                                                                   \
    {                                                                                              \
        struct call call =                                                                         \
            named((struct call){ .input = in, .output = out }, __func__, MPI_STATUS_IGNORE);       \
        if (call_begin(&call))                                                                     \
            pshmem_##name arguments;                                                               \
        (void)call_end(&call);                                                                     \
    }

#define SET int start, int log_stride, int pes
#define IN_SET start, log_stride, pes
#define BUFFERS void *dest, const void *source

#define WRAP_SIMPLE(name, type, sent, received)                                                    \
    WRAP_SHMEM(name, (BUFFERS, size_t count, SET, long *sync),                                     \
               (dest, source, count, IN_SET, sync), region_of(source, sent, type),                 \
               region_of(dest, received, type))

/* Of a collect's result only the first elements are known here. Of a strided one's we take the
 * first that this PE sends to itself, since the others' may have arrived before the call. */
#define WRAP_SIZED(bits, type)                                                                     \
    WRAP_SHMEM(broadcast##bits, (BUFFERS, size_t count, int root, SET, long *sync),                \
               (dest, source, count, root, IN_SET, sync), region_of(source, count, type),          \
               region_of(dest, root == shmem_my_pe() ? 0 : count, type))                           \
    WRAP_SIMPLE(collect##bits, type, count, count)                                                 \
    WRAP_SIMPLE(fcollect##bits, type, count, count *pes)                                           \
    WRAP_SIMPLE(alltoall##bits, type, count *pes, count *pes)                                      \
    WRAP_SHMEM(alltoalls##bits,                                                                    \
               (BUFFERS, ptrdiff_t to, ptrdiff_t from, size_t count, SET, long *sync),             \
               (dest, source, to, from, count, IN_SET, sync), region_of(source, 1, type),          \
               region_of((char *)dest + shmem_my_pe() * count * to * (bits / 8), 1, type))

#define WRAP_SUM(name, type)                                                                       \
    WRAP_SHMEM(name##_sum_to_all,                                                                  \
               (name * dest, const name *source, int count, SET, name *work, long *sync),          \
               (dest, source, count, IN_SET, work, sync), region_of(source, count, type),          \
               region_of(dest, count, type))
/* NOLINTEND(bugprone-macro-parentheses) */

WRAP_SIZED(32, MPI_INT32_T)
WRAP_SIZED(64, MPI_INT64_T)
WRAP_SUM(int, MPI_INT)
WRAP_SUM(long, MPI_LONG)
