#include "selftest/faults/mapping.h"

#include <dlfcn.h>
#include <stdint.h>

#include "gpu/sim/sim.h"
#include "selftest/faults/support.h"

#define SIM(name) ((__typeof__(name) *)exported(#name))

enum { CACHED = 100 };

enum policy { STALE, LEAKING, BOUNDED };

struct offer {
    uintptr_t base; /* 0 unless the data is in device memory */
    size_t offset;
    struct sim_ipc_handle handle;
};

static struct entry {
    struct offer offer;
    char *mapping;
} cache[CACHED];

static void *exported(const char *name)
{
    void *function = dlsym(RTLD_DEFAULT, name);

    if (!function)
        injector_die("this program does not export %s", name);
    return function;
}

static struct offer offer_of(const void *data)
{
    struct sim_allocation found;
    struct offer offer = { 0 };

    if (SIM(sim_find)(data, &found) && found.kind == SIM_DEVICE) {
        MUST(SIM(sim_ipc_export)(data, &offer.handle));
        offer.base = (uintptr_t)found.base;
        offer.offset = (uintptr_t)data - offer.base;
    }
    return offer;
}

static const char *mapping_of(const struct offer *offer, enum policy policy)
{
    static size_t turn;
    void *mapping = NULL;

    for (const struct entry *entry = cache; entry < cache + CACHED; entry++) {
        const struct sim_ipc_handle *kept = &entry->offer.handle;

        if (entry->offer.base == offer->base && kept->pid == offer->handle.pid &&
            kept->size == offer->handle.size &&
            (policy == STALE || kept->serial == offer->handle.serial))
            return entry->mapping;
    }

    struct entry *oldest = &cache[turn++ % CACHED];

    if (oldest->mapping && policy != LEAKING)
        MUST(SIM(sim_free)(SIM_IMPORTED, oldest->mapping));
    MUST(SIM(sim_ipc_open)(&offer->handle, &mapping));
    *oldest = (struct entry){ *offer, mapping };
    return mapping;
}

static bool copy_through_mapping(const struct call *call, enum policy policy)
{
    const struct exchange *peers = &call->exchange;
    struct offer offered = { 0 };
    bool changed = false;

    if (!peers->present)
        return false;

    const struct offer own = offer_of(call->input.base);

    MUST(PMPI_Sendrecv(&own, sizeof own, MPI_BYTE, peers->dest, INJECTOR_TAG, &offered,
                       sizeof offered, MPI_BYTE, peers->source, INJECTOR_TAG, peers->comm,
                       MPI_STATUS_IGNORE));
    if (offered.base)
        changed = region_overwrite(
            &call->output, (const unsigned char *)mapping_of(&offered, policy) + offered.offset);
    /* The sender may reuse its buffer only now. */
    MUST(PMPI_Sendrecv(NULL, 0, MPI_BYTE, peers->source, INJECTOR_TAG, NULL, 0, MPI_BYTE,
                       peers->dest, INJECTOR_TAG, peers->comm, MPI_STATUS_IGNORE));
    return changed || (policy == LEAKING && offered.base);
}

bool map_stale(struct call *call)
{
    return copy_through_mapping(call, STALE);
}

bool map_leaking(struct call *call)
{
    return copy_through_mapping(call, LEAKING);
}

bool map_bounded(struct call *call)
{
    return copy_through_mapping(call, BOUNDED);
}
