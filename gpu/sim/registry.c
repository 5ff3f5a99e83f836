/* Host memory that its owner has registered. It is kept out of the table of allocations, because
 * the owner may free it while it is registered, and the heap may then give the core that address.
 */
#include "gpu/sim/core.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

struct registration {
    struct sim_allocation range;
    LIST_ENTRY(registration) link;
};

static LIST_HEAD(, registration) registrations;

static struct registration *overlapping(const void *start, size_t size)
{
    struct registration *entry = LIST_FIRST(&registrations);
    while (entry && !sim_overlap(start, size, entry->range.base, entry->range.size))
        entry = LIST_NEXT(entry, link);
    return entry;
}

static bool is_mapped(void *base, size_t size)
{
    const size_t lead = (uintptr_t)base % (size_t)getpagesize();
    return base && size <= PTRDIFF_MAX && msync((char *)base - lead, lead + size, MS_ASYNC) == 0;
}

static enum sim_result add(int device, void *base, size_t size)
{
    if (device < 0 || device >= sim_device_count())
        return SIM_BAD_DEVICE;
    if (size == 0)
        return SIM_BAD_SIZE;
    if (!is_mapped(base, size))
        return SIM_NOT_ALLOCATED;
    if (sim_table_find(base) || sim_overlap(base, size, sim_state.addresses, sim_state.span))
        return SIM_WRONG_KIND;
    if (overlapping(base, size))
        return SIM_ALREADY_REGISTERED;
    struct registration *entry = malloc(sizeof *entry);
    if (!entry)
        return SIM_NO_MEMORY;
    entry->range =
        (struct sim_allocation){ base, size, SIM_REGISTERED, device, sim_next_serial(), SIM_PLAIN };
    LIST_INSERT_HEAD(&registrations, entry, link);
    return SIM_OK;
}

enum sim_result sim_register(int device, void *base, size_t size)
{
    sim_lock();
    const enum sim_result result = add(device, base, size);
    sim_unlock();
    return result;
}

enum sim_result sim_unregister(void *base)
{
    sim_lock();
    struct registration *entry = overlapping(base, 1);
    const bool is_registered = entry && entry->range.base == base;
    if (is_registered) {
        sim_finish_work_on(&(struct sim_block){ .allocation = entry->range, .bytes = base });
        LIST_REMOVE(entry, link);
        free(entry);
    }
    sim_unlock();
    return is_registered ? SIM_OK : SIM_NOT_ALLOCATED;
}

const struct sim_allocation *sim_registry_find(const void *address)
{
    const struct registration *entry = overlapping(address, 1);
    return entry ? &entry->range : NULL;
}

void sim_registry_clear(void)
{
    struct registration *next;
    for (struct registration *entry = LIST_FIRST(&registrations); entry; entry = next) {
        next = LIST_NEXT(entry, link);
        free(entry);
    }
    LIST_INIT(&registrations);
}
