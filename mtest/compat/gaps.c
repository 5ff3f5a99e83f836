#include "mtest/compat/gaps.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "dtp/walk.h"
#include "gpu/gpu.h"
#include "mtest/compat/object.h"
#include "mtest/fatal.h"

enum { FILLER = 0xa7, GAP = 0, ELEMENT = 1 };

struct filled {
    const struct mtest_dtp_object *object;
    uintptr_t start;
    uintptr_t end;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct filled *buffers;
static size_t buffer_count;

static void check_lock(int error)
{
    if (error != 0)
        mtest_fatal("the table of buffers cannot be locked: %s", strerror(error));
}

static void forget(const struct mtest_dtp_object *object, uintptr_t start, uintptr_t end)
{
    check_lock(pthread_mutex_lock(&lock));
    for (size_t i = buffer_count; i-- > 0;) {
        if (buffers[i].object == object || (buffers[i].start < end && start < buffers[i].end))
            buffers[i] = buffers[--buffer_count];
    }
    check_lock(pthread_mutex_unlock(&lock));
}

void mtest_gaps_forget_object(DTP_obj_s obj)
{
    forget(obj.priv, 0, 0);
}

void mtest_gaps_forget_memory(const void *host, size_t size)
{
    forget(NULL, (uintptr_t)host, (uintptr_t)host + size);
}

static void remember(DTP_obj_s obj, const void *host)
{
    const uintptr_t start = (uintptr_t)host;

    mtest_gaps_forget_memory(host, obj.DTP_bufsize);
    check_lock(pthread_mutex_lock(&lock));
    buffers = mtest_resize(buffers, buffer_count + 1, sizeof *buffers);
    buffers[buffer_count++] = (struct filled){ obj.priv, start, start + obj.DTP_bufsize };
    check_lock(pthread_mutex_unlock(&lock));
}

static bool is_remembered(DTP_obj_s obj, const void *host)
{
    bool found = false;

    check_lock(pthread_mutex_lock(&lock));
    for (size_t i = 0; i < buffer_count && !found; i++)
        found = buffers[i].object == obj.priv && buffers[i].start == (uintptr_t)host;
    check_lock(pthread_mutex_unlock(&lock));
    return found;
}

static bool has_gaps(DTP_obj_s obj)
{
    const struct dtp_layout *layout = &obj.priv->layout;

    return (size_t)obj.DTP_bufsize > layout->count * layout->base->extent;
}

void mtest_gaps_fill_buffer(DTP_obj_s obj, void *host)
{
    if (has_gaps(obj))
        memset(host, FILLER, obj.DTP_bufsize);
    remember(obj, host);
}

static void mark_elements(void *context, size_t first, size_t count, void *elements)
{
    const struct dtp_layout *layout = context;

    (void)first;
    memset(elements, ELEMENT, count * layout->base->extent);
}

/* A copy to a device is slow, so a gap that is whole already is left alone. */
static void fill_gap(unsigned char *host, unsigned char *mirror, size_t size)
{
    if (host[0] == FILLER && memcmp(host, host + 1, size - 1) == 0)
        return;
    memset(host, FILLER, size);
    if (mirror != host && gpu_copy(mirror, host, size) != GPU_OK)
        mtest_fatal("a datatype's gap cannot be filled: %s", gpu_error());
}

static size_t find(const unsigned char *map, size_t from, size_t size, int mark)
{
    const unsigned char *found = memchr(map + from, mark, size - from);

    return found ? (size_t)(found - map) : size;
}

void mtest_gaps_fill(DTP_obj_s obj, void *host, void *mirror)
{
    struct dtp_layout *layout = &obj.priv->layout;
    const size_t size = obj.DTP_bufsize;

    remember(obj, host);
    if (!has_gaps(obj))
        return;

    unsigned char *map = memset(mtest_resize(NULL, size, 1), GAP, size);

    dtp_scatter(layout, layout->count, map + obj.DTP_buf_offset, mark_elements, layout);
    for (size_t start = find(map, 0, size, GAP); start < size;) {
        const size_t end = find(map, start, size, ELEMENT);

        fill_gap((unsigned char *)host + start, (unsigned char *)mirror + start, end - start);
        start = find(map, end, size, GAP);
    }
    free(map);
}

bool mtest_gaps_check(DTP_obj_s obj, const void *host, struct dtp_damage *damage)
{
    const struct dtp_message message = { .layout = &obj.priv->layout,
                                         .origin = obj.DTP_buf_offset };
    const struct dtp_image image = { .size = obj.DTP_bufsize,
                                     .filler = FILLER,
                                     .high = obj.DTP_bufsize,
                                     .messages = &message,
                                     .message_count = 1 };

    return !has_gaps(obj) || !is_remembered(obj, host) ||
           dtp_image_check_filler(&image, host, damage);
}
