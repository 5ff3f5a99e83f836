#include "selftest/faults/region.h"

#include <float.h>
#include <limits.h>
#include <string.h>

#include "selftest/faults/support.h"

struct block {
    unsigned char *start;
    MPI_Count count;
};

static int block_count(const struct region *region)
{
    return region->counts ? region->blocks : region->count > 0;
}

static MPI_Aint extent_of(MPI_Datatype type)
{
    MPI_Aint lower_bound, extent;

    MUST(PMPI_Type_get_extent(type, &lower_bound, &extent));
    return extent;
}

static size_t size_of(MPI_Datatype type)
{
    int size;

    MUST(PMPI_Type_size(type, &size));
    return size;
}

static struct block block_at(const struct region *region, int index)
{
    unsigned char *base = (unsigned char *)region->base;
    MPI_Aint offset = 0;

    if (!region->counts)
        return (struct block){ base, region->count };
    if (region->displacements) {
        offset = region->displacements[index];
    } else {
        for (int i = 0; i < index; i++)
            offset += region->counts[i];
    }
    return (struct block){ base + offset * extent_of(region->type), region->counts[index] };
}

size_t region_bytes(const struct region *region)
{
    size_t bytes = 0;

    for (int i = 0; i < block_count(region); i++)
        bytes += block_at(region, i).count * size_of(region->type);
    return bytes;
}

static int packed_size(const struct region *region)
{
    size_t bytes = region_bytes(region);

    if (bytes > INT_MAX)
        injector_die("a buffer of %zu bytes is past the limit of 2 GiB", bytes);
    return (int)bytes;
}

/* An x87 long double holds 10 bytes of value, and MPI packs the rest too. */
static void clear_padding(const struct image *image, MPI_Datatype type)
{
    const size_t width = sizeof(long double), used = LDBL_MANT_DIG == 64 ? 10 : width;
    size_t per_element = 0;

    if (type == MPI_LONG_DOUBLE || type == MPI_LONG_DOUBLE_INT)
        per_element = 1;
    else if (type == MPI_C_LONG_DOUBLE_COMPLEX)
        per_element = 2;
    for (size_t i = 0; i < per_element; i++) {
        for (size_t at = i * width; at < image->size; at += image->element_size)
            memset(image->bytes + at + used, 0, width - used);
    }
}

struct image region_read(const struct region *region)
{
    int size = packed_size(region), position = 0;
    struct image image = { .bytes = injector_alloc(size), .size = size };

    if (size == 0)
        return image;
    for (int i = 0; i < block_count(region); i++) {
        struct block block = block_at(region, i);

        MUST(PMPI_Pack(block.start, (int)block.count, region->type, image.bytes, size, &position,
                       MPI_COMM_SELF));
    }
    image.element_size = size_of(region->type);
    clear_padding(&image, region->type);
    return image;
}

void region_write(const struct region *region, const unsigned char *bytes)
{
    int size = packed_size(region), position = 0;

    for (int i = 0; i < block_count(region) && position < size; i++) {
        struct block block = block_at(region, i);

        MUST(PMPI_Unpack(bytes, size, &position, block.start, (int)block.count, region->type,
                         MPI_COMM_SELF));
    }
}

static void include_element(struct bounds *bounds, unsigned char *element, MPI_Datatype type)
{
    MPI_Aint lower_bound, extent;

    MUST(PMPI_Type_get_true_extent(type, &lower_bound, &extent));
    if (!bounds->start || element + lower_bound < bounds->start)
        bounds->start = element + lower_bound;
    if (!bounds->end || element + lower_bound + extent > bounds->end)
        bounds->end = element + lower_bound + extent;
}

struct bounds region_bounds(const struct region *region)
{
    struct bounds bounds = { 0 };

    for (int i = 0; i < block_count(region); i++) {
        struct block block = block_at(region, i);

        if (block.count == 0)
            continue;
        include_element(&bounds, block.start, region->type);
        include_element(&bounds, block.start + (block.count - 1) * extent_of(region->type),
                        region->type);
    }
    return bounds;
}
