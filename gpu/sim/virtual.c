/* Virtual memory. A reservation is a block of device memory that only its mapped chunks show. */
#include "gpu/sim/core.h"

#include <stdlib.h>

struct chunk {
    struct sim_allocation allocation; /* its serial is the handle; it has a base while mapped */
    size_t references;
    bool was_mapped;
    bool has_access;
    LIST_ENTRY(chunk) link;
};

static LIST_HEAD(, chunk) chunks;

size_t sim_granularity(void)
{
    return sim_whole_pages(1);
}

static enum sim_result unlock_with(enum sim_result result)
{
    sim_unlock();
    return result;
}

static struct chunk *mapped_in(const void *address, size_t size)
{
    struct chunk *chunk = LIST_FIRST(&chunks);
    while (chunk && !(chunk->allocation.base &&
                      sim_overlap(address, size, chunk->allocation.base, chunk->allocation.size)))
        chunk = LIST_NEXT(chunk, link);
    return chunk;
}

static struct chunk *named(uint64_t handle)
{
    struct chunk *chunk = LIST_FIRST(&chunks);
    while (chunk && !(chunk->allocation.serial == handle && chunk->references > 0))
        chunk = LIST_NEXT(chunk, link);
    return chunk;
}

static const char *end_of(const struct sim_allocation *allocation)
{
    return (const char *)allocation->base + allocation->size;
}

static struct sim_block *reservation_at(const void *address)
{
    struct sim_block *block = sim_table_find(address);
    return block && block->allocation.origin == SIM_VIRTUAL ? block : NULL;
}

static void drop_if_unused(struct chunk *chunk)
{
    if (chunk->references == 0 && !chunk->allocation.base) {
        LIST_REMOVE(chunk, link);
        free(chunk);
    }
}

const struct sim_allocation *sim_chunk_find(const void *address)
{
    const struct chunk *chunk = mapped_in(address, 1);
    return chunk ? &chunk->allocation : NULL;
}

bool sim_chunks_allow(const void *address, size_t size)
{
    for (const char *next = address; next < (const char *)address + size;) {
        const struct chunk *chunk = mapped_in(next, 1);
        if (!chunk || !chunk->has_access)
            return false;
        next = end_of(&chunk->allocation);
    }
    return true;
}

void sim_chunks_clear(void)
{
    struct chunk *next;
    for (struct chunk *chunk = LIST_FIRST(&chunks); chunk; chunk = next) {
        next = LIST_NEXT(chunk, link);
        free(chunk);
    }
    LIST_INIT(&chunks);
}

static struct sim_allocation virtual_memory(int device, size_t size)
{
    return (struct sim_allocation){
        .size = size, .kind = SIM_DEVICE, .device = device, .origin = SIM_VIRTUAL
    };
}

enum sim_result sim_reserve(int device, size_t size, void **base)
{
    if (size % sim_granularity() != 0)
        return SIM_BAD_MAPPING;
    sim_lock();
    return unlock_with(sim_allocate(virtual_memory(device, size), base));
}

enum sim_result sim_unreserve(const void *base, size_t size)
{
    sim_lock();
    struct sim_block *block = reservation_at(base);
    if (!block || block->allocation.base != base || block->allocation.size != size)
        return unlock_with(SIM_NOT_ALLOCATED);
    return unlock_with(mapped_in(base, size) ? SIM_BAD_MAPPING : sim_deallocate(block));
}

enum sim_result sim_chunk_create(int device, size_t size, uint64_t *chunk)
{
    if (device < 0 || device >= sim_device_count())
        return SIM_BAD_DEVICE;
    if (size == 0 || size % sim_granularity() != 0)
        return SIM_BAD_SIZE;
    struct chunk *created = malloc(sizeof *created);
    if (!created)
        return SIM_NO_MEMORY;
    *created = (struct chunk){ .allocation = virtual_memory(device, size), .references = 1 };
    sim_lock();
    *chunk = created->allocation.serial = sim_next_serial();
    LIST_INSERT_HEAD(&chunks, created, link);
    return unlock_with(SIM_OK);
}

enum sim_result sim_chunk_retain(const void *address, uint64_t *chunk)
{
    sim_lock();
    struct chunk *found = mapped_in(address, 1);
    if (!found)
        return unlock_with(SIM_NOT_ALLOCATED);
    found->references++;
    *chunk = found->allocation.serial;
    return unlock_with(SIM_OK);
}

enum sim_result sim_chunk_release(uint64_t chunk)
{
    sim_lock();
    struct chunk *found = named(chunk);
    if (!found)
        return unlock_with(SIM_NOT_ALLOCATED);
    found->references--;
    drop_if_unused(found);
    return unlock_with(SIM_OK);
}

enum sim_result sim_chunk_device(uint64_t chunk, int *device)
{
    sim_lock();
    const struct chunk *found = named(chunk);
    if (found)
        *device = found->allocation.device;
    return unlock_with(found ? SIM_OK : SIM_NOT_ALLOCATED);
}

enum sim_result sim_map(void *address, size_t size, uint64_t chunk)
{
    sim_lock();
    const struct sim_block *block = reservation_at(address);
    struct chunk *found = named(chunk);
    if (!block || !found)
        return unlock_with(SIM_NOT_ALLOCATED);
    if (found->was_mapped)
        return unlock_with(SIM_MAPPED_BEFORE);
    if ((uintptr_t)address % sim_granularity() != 0 || size != found->allocation.size ||
        size > (size_t)(end_of(&block->allocation) - (char *)address) || mapped_in(address, size))
        return unlock_with(SIM_BAD_MAPPING);
    found->allocation.base = address;
    found->was_mapped = true;
    return unlock_with(SIM_OK);
}

static bool is_whole_chunks(const char *address, size_t size)
{
    const char *next = address;
    while ((size_t)(next - address) < size) {
        const struct chunk *chunk = mapped_in(next, 1);
        if (!chunk || chunk->allocation.base != next)
            return false;
        next = end_of(&chunk->allocation);
    }
    return size > 0 && (size_t)(next - address) == size;
}

enum sim_result sim_set_access(const void *address, size_t size, bool allowed)
{
    sim_lock();
    if (!is_whole_chunks(address, size))
        return unlock_with(SIM_BAD_MAPPING);
    for (struct chunk *chunk = LIST_FIRST(&chunks); chunk; chunk = LIST_NEXT(chunk, link)) {
        if (chunk->allocation.base && sim_overlap(address, size, chunk->allocation.base, 1))
            chunk->has_access = allowed;
    }
    return unlock_with(SIM_OK);
}

enum sim_result sim_unmap(const void *address, size_t size)
{
    sim_lock();
    if (!is_whole_chunks(address, size))
        return unlock_with(SIM_BAD_MAPPING);
    struct chunk *next;
    for (struct chunk *chunk = LIST_FIRST(&chunks); chunk; chunk = next) {
        next = LIST_NEXT(chunk, link);
        if (chunk->allocation.base && sim_overlap(address, size, chunk->allocation.base, 1)) {
            chunk->allocation.base = NULL;
            drop_if_unused(chunk);
        }
    }
    return unlock_with(SIM_OK);
}

bool sim_has_access(const void *address)
{
    sim_lock();
    const bool allowed = sim_chunks_allow(address, 1);
    sim_unlock();
    return allowed;
}
