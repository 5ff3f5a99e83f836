/* The memory that a buffer argument names. It is reached through PMPI_Pack and PMPI_Unpack, so a
 * fault need not know the datatype. */
#ifndef FAULTS_REGION_H
#define FAULTS_REGION_H

#include <mpi.h>
#include <stdbool.h>
#include <stddef.h>

/* An array of int, MPI_Aint or MPI_Count. */
struct numbers {
    const void *items;
    size_t width;
};

#define NUMBERS(array) ((struct numbers){ array, sizeof(*(array)) })

MPI_Count number_at(struct numbers numbers, int index);

/* A row of blocks. All zero is no region. */
struct region {
    const void *base;
    int blocks;
    MPI_Count count; /* in each block, unless there are `counts` */
    MPI_Datatype type;
    struct numbers counts;
    struct numbers displacements; /* in extents; none if the blocks follow each other */
    const MPI_Datatype *types;    /* with these, displacements are in bytes */
};

/* A region's elements, back to back. Padding is zero, so bytes differ only where values do. */
struct image {
    unsigned char *bytes; /* the caller frees them */
    size_t size;
    size_t element_size;
};

/* The lowest byte of a region, and the one past its highest. */
struct bounds {
    unsigned char *start;
    unsigned char *end;
};

/* One block. */
struct region region_of(const void *base, MPI_Count count, MPI_Datatype type);
struct region region_block(const struct region *region, int index);

/* The same row with this many blocks, or no region if it is MPI_IN_PLACE. */
struct region region_with_blocks(struct region region, int blocks);

size_t region_bytes(const struct region *region);
struct image region_read(const struct region *region);

/* Both take region_bytes() bytes of an image. The second says whether that changed anything. */
void region_write(const struct region *region, const unsigned char *bytes);
bool region_overwrite(const struct region *region, const unsigned char *bytes);
bool region_differs(const struct region *region, const unsigned char *bytes);

/* For both, the region must not be empty. */
struct bounds region_bounds(const struct region *region);

/* Lays an image out like the region, in new zeroed memory. The caller frees `*memory`. */
struct region region_copy(const struct region *region, const unsigned char *bytes,
                          unsigned char **memory);

#endif
