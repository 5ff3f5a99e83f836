/* The memory that a buffer argument names. It is reached through PMPI_Pack and PMPI_Unpack, so a
 * fault need not know the datatype. */
#ifndef FAULTS_REGION_H
#define FAULTS_REGION_H

#include <mpi.h>
#include <stddef.h>

/* `count` elements or, if there are `counts`, that many in each block. All zero is no region. */
struct region {
    const void *base;
    MPI_Count count;
    MPI_Datatype type;
    int blocks;
    const int *counts;
    const int *displacements; /* in extents; null if the blocks follow each other */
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

size_t region_bytes(const struct region *region);
struct image region_read(const struct region *region);

/* Takes region_bytes() bytes of an image. */
void region_write(const struct region *region, const unsigned char *bytes);

/* The region must not be empty. */
struct bounds region_bounds(const struct region *region);

#endif
