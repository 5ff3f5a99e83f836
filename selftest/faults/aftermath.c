#include "selftest/faults/aftermath.h"

#include <dlfcn.h>
#include <string.h>

#include "selftest/faults/settings.h"
#include "selftest/faults/support.h"

enum { HOARDED_BYTES = 1 << 20, CACHED_PIECES = 40 };

static unsigned char *lingering;
static const char *lingering_call;

/* The copy is never freed, since no one waits for its send. */
bool deliver_twice(struct call *call)
{
    const struct envelope *to = &call->envelope;
    MPI_Request request;

    if (!to->present || !call->delivers)
        return false;

    const struct image copy = region_read(&call->input);

    MUST(PMPI_Isend(copy.bytes, (int)copy.size, MPI_BYTE, to->dest, to->tag, to->comm, &request));
    MUST(PMPI_Request_free(&request));
    return true;
}

/* A fresh allocation is freed by then. */
bool linger(struct call *call)
{
    if (region_bytes(&call->output) > 0 && !strstr(settings_cell(), "/alloc=fresh")) {
        lingering = region_bounds(&call->output).start;
        lingering_call = call->name;
    }
    return false;
}

void linger_strike(void)
{
    if (!lingering)
        return;
    *lingering ^= 1;
    lingering = NULL;
    settings_log(lingering_call, 1);
}

static void *cuda_function(const char *name)
{
    void *driver = dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD);
    void *function = driver ? dlsym(driver, name) : NULL;

    if (!function)
        injector_die("this fault needs -gpu=sim-cuda");
    return function;
}

bool hoard_memory(struct call *call)
{
    typedef int allocator(unsigned long long *address, size_t bytes);
    unsigned long long address = 0;

    (void)call;
    return ((allocator *)cuda_function("cuMemAlloc_v2"))(&address, HOARDED_BYTES) == 0;
}

bool cache_memory(struct call *call)
{
    static int pieces;

    if (pieces < CACHED_PIECES)
        pieces += hoard_memory(call);
    return false;
}

/* Like CUDA's after error 700, a context that is gone fails every later call. */
bool wreck_context(struct call *call)
{
    typedef int releaser(int device);

    (void)call;
    while (((releaser *)cuda_function("cuDevicePrimaryCtxRelease_v2"))(0) == 0)
        continue;
    return true;
}
