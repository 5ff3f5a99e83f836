#include "runner/cell/verdict.h"

#include "runner/base/text.h"

const char *const status_names[] = { "pass", "skip", "fail", "crash", "timeout", "blocked", NULL };

struct copy {
    struct verdict verdict;
    GPtrArray *memory;
    GPtrArray *frames;
};

enum status status_named(const char *name)
{
    return place_among(status_names, name);
}

struct verdict *verdict_copy(const struct verdict *verdict)
{
    struct copy *copy = g_new(struct copy, 1);
    struct verdict *own = &copy->verdict;
    const char **const texts[] = { &own->message,    &own->rerun, &own->log, &own->known_reason,
                                   &own->blocked_by, &own->near,  &own->bug };

    *copy = (struct copy){ *verdict, words_new(), words_new() };
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_ptr_array_add(copy->memory, g_strdup(*texts[i]));
        *texts[i] = copy->memory->pdata[i];
    }
    own->id = verdict->id ? id_parse(verdict->id->text) : NULL;
    g_ptr_array_add(copy->memory, (void *)own->id);
    if (verdict->frames)
        words_extend(copy->frames, verdict->frames);
    own->frames = copy->frames;
    return own;
}

void verdict_free(void *data)
{
    struct copy *copy = data;

    if (copy) {
        g_ptr_array_unref(copy->memory);
        g_ptr_array_unref(copy->frames);
    }
    g_free(copy);
}

enum status verdict_counted_status(const struct verdict *verdict)
{
    return verdict->blocked_by ? verdict->counts_as : verdict->status;
}

bool verdict_is_new_failure(const struct verdict *verdict)
{
    return status_is_failure(verdict->status) && !verdict->known_reason;
}

void totals_count(struct totals *totals, const struct verdict *verdict)
{
    totals->of[verdict->status]++;
    totals->known += status_is_failure(verdict->status) && verdict->known_reason;
}

guint64 totals_failed(const struct totals *totals)
{
    guint64 failed = 0;

    for (int status = STATUS_FAIL; status <= STATUS_BLOCKED; status++)
        failed += totals->of[status];
    return failed;
}

guint64 totals_new(const struct totals *totals)
{
    return totals_failed(totals) - totals->known;
}
