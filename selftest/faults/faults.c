#include "selftest/faults/faults.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "selftest/faults/settings.h"
#include "selftest/faults/support.h"

/* Takes turns at the last, first and middle element, so that a check must cover both ends. */
static size_t choose_element(const struct image *image)
{
    static atomic_uint turn;
    size_t count = image->size / image->element_size;
    const size_t choices[] = { count - 1, 0, count / 2 };

    return choices[atomic_fetch_add(&turn, 1) % 3] * image->element_size;
}

/* The first byte of an element is never padding. In a little-endian float this is the least
 * change there can be. */
static bool flip_bit(const struct region *region)
{
    struct image image = region_read(region);

    if (image.size > 0) {
        image.bytes[choose_element(&image)] ^= 1;
        region_write(region, image.bytes);
    }
    free(image.bytes);
    return image.size > 0;
}

static bool flip_output(struct call *call)
{
    return flip_bit(&call->output);
}

static bool flip_input(struct call *call)
{
    return !call->in_place && flip_bit(&call->input);
}

static bool flip_unused(struct call *call)
{
    return call->unused.base && flip_bit(&call->unused);
}

static bool swap_elements(struct call *call)
{
    struct image image = region_read(&call->output);
    size_t width = image.element_size, at = width;

    while (at < image.size && memcmp(image.bytes, image.bytes + at, width) == 0)
        at += width;
    if (at < image.size) {
        for (size_t i = 0; i < width; i++) {
            unsigned char first = image.bytes[i];

            image.bytes[i] = image.bytes[at + i];
            image.bytes[at + i] = first;
        }
        region_write(&call->output, image.bytes);
    }
    free(image.bytes);
    return at < image.size;
}

/* The receive buffer if there is one. In place, the input may reach past the result. */
static const struct region *main_buffer(const struct call *call)
{
    size_t input = region_bytes(&call->input), output = region_bytes(&call->posted);

    if (output > 0 && !(call->in_place && input > output))
        return &call->posted;
    return input > 0 ? &call->input : NULL;
}

static bool write_before(struct call *call)
{
    const struct region *buffer = main_buffer(call);

    if (buffer)
        region_bounds(buffer).start[-1] ^= 1;
    return buffer != NULL;
}

static bool write_after(struct call *call)
{
    const struct region *buffer = main_buffer(call);

    if (buffer)
        region_bounds(buffer).end[0] ^= 1;
    return buffer != NULL;
}

/* Finds a byte that the datatype leaves out by unpacking ones into a copy that is all zeroes. */
static bool write_into_gap(struct call *call)
{
    const size_t bytes = region_bytes(&call->output);

    if (bytes == 0)
        return false;

    const struct bounds bounds = region_bounds(&call->output);
    const size_t span = bounds.end - bounds.start;
    unsigned char *map = injector_alloc(span);
    unsigned char *ones = memset(injector_alloc(bytes), 0xff, bytes);
    struct region copy = call->output;

    copy.base = map + ((const unsigned char *)call->output.base - bounds.start);
    region_write(&copy, ones);

    const unsigned char *gap = memchr(map, 0, span);
    const bool found = gap != NULL;

    if (found)
        bounds.start[gap - map] ^= 1;
    free(ones);
    free(map);
    return found;
}

static bool differs(const struct region *region, const unsigned char *bytes)
{
    struct image image = region_read(region);
    bool different = memcmp(image.bytes, bytes, image.size) != 0;

    free(image.bytes);
    return different;
}

static bool overwrite(const struct region *region, const unsigned char *bytes)
{
    bool different = differs(region, bytes);

    region_write(region, bytes);
    return different;
}

/* A call that did nothing at all would hang its peers. This one serves them, and is undone. */
static void save_output(struct call *call)
{
    call->saved = region_read(&call->output);
}

static bool restore_output(struct call *call)
{
    return overwrite(&call->output, call->saved.bytes);
}

/* Gives the output the previous right result of its size, as a stale staging buffer would. */
static bool replay_result(struct call *call)
{
    static struct result {
        struct result *next;
        struct image image;
    } * results;
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    struct image right = region_read(&call->output);
    struct result *earlier;
    bool changed = false;

    MUST(pthread_mutex_lock(&lock));
    earlier = results;
    while (earlier && earlier->image.size != right.size)
        earlier = earlier->next;
    if (earlier) {
        region_write(&call->output, earlier->image.bytes);
        changed = differs(&call->output, right.bytes);
        free(earlier->image.bytes);
    } else {
        earlier = injector_alloc(sizeof(*earlier));
        earlier->next = results;
        results = earlier;
    }
    earlier->image = right;
    MUST(pthread_mutex_unlock(&lock));
    return changed;
}

static void gather_shares(struct call *call)
{
    struct image share;
    int ranks;

    if (!call->reduction.present)
        return;
    MUST(PMPI_Comm_size(call->comm, &ranks));
    share = region_read(&call->input);
    call->saved = share;
    call->saved.bytes = injector_alloc(share.size * ranks);
    MUST(PMPI_Allgather(share.bytes, (int)share.size, MPI_BYTE, call->saved.bytes, (int)share.size,
                        MPI_BYTE, call->comm));
    free(share.bytes);
}

/* MPI_UNDEFINED if the chosen rank is not a member. */
static int chosen_rank_in(MPI_Comm comm)
{
    MPI_Group world, group;
    int rank;

    MUST(PMPI_Comm_group(MPI_COMM_WORLD, &world));
    MUST(PMPI_Comm_group(comm, &group));
    MUST(PMPI_Group_translate_ranks(world, 1, &settings_get()->rank, group, &rank));
    MUST(PMPI_Group_free(&group));
    MUST(PMPI_Group_free(&world));
    return rank;
}

static void combine_into_output(const struct call *call, const unsigned char *share)
{
    struct bounds bounds = region_bounds(&call->output);
    unsigned char *memory = injector_alloc(bounds.end - bounds.start);
    struct region operand = call->output;

    operand.base = memory + ((const unsigned char *)call->output.base - bounds.start);
    region_write(&operand, share);
    MUST(PMPI_Reduce_local(operand.base, (void *)call->output.base, (int)operand.count,
                           operand.type, call->reduction.op));
    free(memory);
}

/* Reduces again without the chosen rank. That needs no identity element, so it suits any op. */
static bool lose_share(struct call *call)
{
    const struct image *shares = &call->saved;
    struct image right;
    bool first = true, changed;
    int lost;

    if (!call->reduction.present || region_bytes(&call->output) == 0)
        return false;
    lost = chosen_rank_in(call->comm);
    right = region_read(&call->output);
    for (int rank = call->reduction.ranks - 1; rank >= 0; rank--) {
        const unsigned char *share =
            shares->bytes + rank * shares->size + call->reduction.first * shares->element_size;

        if (rank == lost)
            continue;
        if (first)
            region_write(&call->output, share);
        else
            combine_into_output(call, share);
        first = false;
    }
    changed = differs(&call->output, right.bytes);
    free(right.bytes);
    return changed;
}

static bool wrong_source(struct call *call)
{
    if (call->status)
        call->status->MPI_SOURCE ^= 1;
    return call->status != NULL;
}

static bool wrong_tag(struct call *call)
{
    if (call->status)
        call->status->MPI_TAG ^= 1;
    return call->status != NULL;
}

/* One element too many. */
static bool wrong_count(struct call *call)
{
    struct region longer = call->output;

    if (!call->status)
        return false;
    longer.count++;
    MUST(PMPI_Status_set_elements_x(call->status, MPI_BYTE, region_bytes(&longer)));
    return true;
}

static void refuse(struct call *call)
{
    call->error = MPI_ERR_OTHER;
}

static bool return_error(struct call *call)
{
    refuse(call);
    return true;
}

static void crash(struct call *call)
{
    raise(SIGSEGV);
    injector_die("%s survived SIGSEGV", call->name);
}

static void hang(struct call *call)
{
    (void)call;
    for (;;)
        pause();
}

static const struct fault faults[] = {
    { "flip", .spoil = flip_output },
    { "swap", .spoil = swap_elements },
    { "before", .spoil = write_before },
    { "after", .spoil = write_after },
    { "gap", .spoil = write_into_gap },
    { "input", .spoil = flip_input },
    { "unused", .spoil = flip_unused },
    { "nothing", .prepare = save_output, .spoil = restore_output },
    { "replay", .spoil = replay_result },
    { "lose", .collective = true, .prepare = gather_shares, .spoil = lose_share },
    { "source", .spoil = wrong_source },
    { "tag", .spoil = wrong_tag },
    { "count", .spoil = wrong_count },
    { "error", .spoil = return_error },
    { "refuse", .replace = refuse },
    { "crash", .replace = crash },
    { "hang", .replace = hang },
};

const struct fault *fault_named(const char *name)
{
    for (size_t i = 0; i < sizeof(faults) / sizeof(faults[0]); i++) {
        if (strcmp(faults[i].name, name) == 0)
            return &faults[i];
    }
    return NULL;
}
