#include "runner/blocking.h"

#include "gpu/gpu.h"
#include "runner/text.h"

#include <string.h>

/* Scattered deaths must not make each new one dearer than the last. */
#define RECENT_SUSPICIONS 32
/* After this many deaths, a size limit that no passed cell calls for is taken for chance. */
#define DEATHS_TO_IGNORE_SIZE 5

#define KIND(kind) (1U << (kind))

/* Narrowest first. */
static const struct {
    unsigned kinds;
    const char *name;
} memory_classes[] = {
    { KIND(GPU_DEVICE), "device" },
    { KIND(GPU_MANAGED), "managed" },
    { KIND(GPU_REG_HOST), "reg_host" },
    { KIND(GPU_DEVICE) | KIND(GPU_MANAGED), "device or managed" },
    { KIND(GPU_DEVICE) | KIND(GPU_MANAGED) | KIND(GPU_REG_HOST), "other than host" },
    { KIND(GPU_HOST), "host" },
};

/* Any axis whose value is a kind of memory counts, whichever rank or buffer it is about. */
static unsigned memory_of(const struct cell *cell)
{
    g_auto(GStrv) axes = id_axes(cell->id);
    unsigned kinds = 0, classes = 0;

    for (char **axis = axes; *axis; axis++) {
        const char *equals = strchr(*axis, '=');
        enum gpu_kind kind;

        if (equals && gpu_kind_parse(equals + 1, &kind))
            kinds |= KIND(kind);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(memory_classes); i++) {
        if (kinds & memory_classes[i].kinds)
            classes |= 1U << i;
    }
    return classes;
}

bool suspicion_covers(const struct suspicion *suspicion, const struct cell *cell)
{
    if (cell->bytes < suspicion->min_bytes)
        return false;
    for (guint i = 0; i < suspicion->axes->len; i++) {
        if (!id_has_axis(cell->id, suspicion->axes->pdata[i]))
            return false;
    }
    return (memory_of(cell) & suspicion->memory) == suspicion->memory;
}

static void suspicion_free(void *data)
{
    struct suspicion *suspicion = data;

    if (suspicion)
        g_ptr_array_unref(suspicion->axes);
    g_free(suspicion);
}

static struct suspicion *suspicion_of(const struct cell *cell)
{
    struct suspicion *suspicion = g_new(struct suspicion, 1);
    g_auto(GStrv) axes = id_axes(cell->id);

    *suspicion = (struct suspicion){ words_new(), memory_of(cell), cell->bytes, 1, cell };
    for (char **axis = axes; *axis; axis++) {
        if (!g_str_has_prefix(*axis, "np=")) /* the same in the whole test */
            words_add(suspicion->axes, "%s", *axis);
    }
    return suspicion;
}

/* A call with nothing to move may never look at its buffers, so its pass proves nothing. */
static bool is_refuted(const struct suspicion *suspicion, const struct test *test)
{
    for (guint i = 0; i < test->cells->len; i++) {
        const struct cell *cell = test->cells->pdata[i];

        if (cell->status == STATUS_PASS && suspicion_covers(suspicion, cell) &&
            !id_has_axis(cell->id, "count=0"))
            return true;
    }
    return false;
}

/* What the old suspicion shares with the cell, or null if a passed cell shares it too. */
static struct suspicion *widen(const struct suspicion *old, const struct cell *cell)
{
    struct suspicion *wider = g_new(struct suspicion, 1);

    *wider = (struct suspicion){
        .axes = words_new(),
        .memory = old->memory & memory_of(cell),
        .min_bytes = MIN(old->min_bytes, cell->bytes),
        .deaths = old->deaths + 1,
        .example = old->example->known && !cell->known ? cell : old->example,
    };
    for (guint i = 0; i < old->axes->len; i++) {
        if (id_has_axis(cell->id, old->axes->pdata[i]))
            words_add(wider->axes, "%s", (char *)old->axes->pdata[i]);
    }
    if (is_refuted(wider, cell->test)) {
        suspicion_free(wider);
        return NULL;
    }

    struct suspicion any_size = *wider;
    any_size.min_bytes = MIN(wider->min_bytes, 1);
    if (wider->deaths >= DEATHS_TO_IGNORE_SIZE && !is_refuted(&any_size, cell->test))
        *wider = any_size;
    return wider;
}

static unsigned narrowness(const struct suspicion *suspicion)
{
    return suspicion->axes->len + __builtin_popcount(suspicion->memory);
}

const struct suspicion *blocking_add_death(const struct cell *cell)
{
    struct test *test = cell->test;
    struct suspicion *best = NULL;
    guint widened = 0;

    if (!test->suspicions)
        test->suspicions = g_ptr_array_new_with_free_func(suspicion_free);
    for (guint i = 0; i < test->suspicions->len; i++) {
        struct suspicion *wider = widen(test->suspicions->pdata[i], cell);

        if (wider && (!best || narrowness(wider) >= narrowness(best))) {
            suspicion_free(best);
            best = wider;
            widened = i;
        } else {
            suspicion_free(wider);
        }
    }
    if (best || test->suspicions->len == RECENT_SUSPICIONS)
        g_ptr_array_remove_index(test->suspicions, widened);
    if (!best)
        best = suspicion_of(cell);
    g_ptr_array_add(test->suspicions, best);
    return best->deaths >= BLOCKING_DEATHS ? best : NULL;
}

char *suspicion_describe(const struct suspicion *suspicion)
{
    g_autoptr(GPtrArray) parts = words_new();
    unsigned named = 0;

    for (size_t i = 0; i < G_N_ELEMENTS(memory_classes); i++) {
        if ((suspicion->memory & 1U << i) && !(named & memory_classes[i].kinds)) {
            words_add(parts, "%s memory on some rank", memory_classes[i].name);
            named |= memory_classes[i].kinds;
        }
    }
    words_extend(parts, suspicion->axes);
    if (suspicion->min_bytes > 1)
        words_add(parts, "%" G_GUINT64_FORMAT " bytes or more", suspicion->min_bytes);
    if (parts->len == 0)
        words_add(parts, "any coordinates");
    g_ptr_array_add(parts, NULL);
    return g_strjoinv(", ", (char **)parts->pdata);
}
