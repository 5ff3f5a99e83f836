#include "selftest/faults/conditions.h"

#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "selftest/faults/support.h"

enum { NAME_SIZE = 16 };

/* The numbers are those of cuda.h, which a build need not have. */
static const char *kind_of(const void *address)
{
    enum { MEMORY_TYPE = 2, IS_MANAGED = 8, TYPE_HOST = 1, TYPE_DEVICE = 2 };
    typedef int query(unsigned, int *, void **, unsigned long long);
    void *driver = dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD);
    query *ask = driver ? (query *)dlsym(driver, "cuPointerGetAttributes") : NULL;
    unsigned type = 0, is_managed = 0;

    if (!ask || ask(2, (int[]){ MEMORY_TYPE, IS_MANAGED }, (void *[]){ &type, &is_managed },
                    (uintptr_t)address) != 0)
        return "host";
    return is_managed            ? "managed"
           : type == TYPE_DEVICE ? "device"
           : type == TYPE_HOST   ? "reg_host"
                                 : "host";
}

bool has_memory_pair(const struct call *call, const char *pair)
{
    char kinds[2][NAME_SIZE] = { "", "" }, found[2 * NAME_SIZE];
    int ranks = 0;

    if (!call->reduction.present)
        return false;
    MUST(PMPI_Comm_size(call->reduction.comm, &ranks));
    for (int rank = 0; rank < 2 && rank < ranks; rank++) {
        snprintf(kinds[rank], NAME_SIZE, "%s", kind_of(call->posted.base));
        MUST(PMPI_Bcast(kinds[rank], NAME_SIZE, MPI_CHAR, rank, call->reduction.comm));
    }
    snprintf(found, sizeof found, "%s/%s", kinds[0], kinds[1]);
    return strcmp(found, pair) == 0;
}

/* Frees the type if it is derived and `is_copy`. */
static bool is_built_with(MPI_Datatype type, int wanted, bool is_copy)
{
    int integers, addresses, types, combiner;

    MUST(PMPI_Type_get_envelope(type, &integers, &addresses, &types, &combiner));
    if (combiner == MPI_COMBINER_NAMED)
        return false;

    int *numbers = injector_alloc(integers * sizeof *numbers);
    MPI_Aint *offsets = injector_alloc(addresses * sizeof *offsets);
    MPI_Datatype *children = injector_alloc(types * sizeof *children);
    bool found = combiner == wanted;

    MUST(PMPI_Type_get_contents(type, integers, addresses, types, numbers, offsets, children));
    for (int i = 0; i < types; i++)
        found |= is_built_with(children[i], wanted, true);
    free(numbers);
    free(offsets);
    free(children);
    if (is_copy)
        MUST(PMPI_Type_free(&type));
    return found;
}

bool has_constructor(const struct region *region, const char *name)
{
    static const struct {
        const char *name;
        int combiner;
    } known[] = { { "vector", MPI_COMBINER_VECTOR },
                  { "subarray", MPI_COMBINER_SUBARRAY },
                  { "indexed", MPI_COMBINER_INDEXED } };

    for (size_t i = 0; i < sizeof known / sizeof *known; i++) {
        if (strcmp(known[i].name, name) == 0)
            return region->blocks > 0 &&
                   is_built_with(region_block(region, 0).type, known[i].combiner, false);
    }
    injector_die("MEMTRIX_FAULT_CONSTRUCTOR=%s is not vector, subarray or indexed", name);
}
