#include "runner/supervise/recognition.h"

#include "runner/supervise/trace.h"

#include <string.h>

enum presence { UNTRIED, PRESENT, ABSENT };

struct recognition recognition_new(const struct catalogue *catalogue, const struct site *site,
                                   const char *folder)
{
    return (struct recognition){ catalogue, site, folder,
                                 g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL) };
}

void recognition_clear(struct recognition *recognition)
{
    g_clear_pointer(&recognition->outcomes, g_hash_table_unref);
}

static char *key_of(const struct bug *bug, const struct job *job)
{
    return g_strconcat(bug->label.name, job->suffix, NULL);
}

static enum presence presence_of(const struct recognition *recognition, const struct bug *bug,
                                 const struct job *job)
{
    g_autofree char *key = key_of(bug, job);

    return GPOINTER_TO_INT(g_hash_table_lookup(recognition->outcomes, key));
}

bool bug_is_present(struct recognition *recognition, const struct bug *bug, const struct job *job,
                    GError **error)
{
    struct trace_result result = { .bug = bug->label, .settings = job->suffix };

    if (presence_of(recognition, bug, job) == UNTRIED && !*error &&
        trace_run(recognition->site, bug, job, &result, error) &&
        (!recognition->folder || traces_append(recognition->folder, &result, error)))
        g_hash_table_insert(recognition->outcomes, key_of(bug, job),
                            GINT_TO_POINTER(result.outcome == TRACE_FAILS ? PRESENT : ABSENT));
    g_free(result.message);
    g_free(result.command);
    return presence_of(recognition, bug, job) == PRESENT;
}

/* Only the software GPU can say that it was device memory that the CPU touched. */
static bool matches(const struct recognition *recognition, const struct bug *bug,
                    const struct verdict *failure)
{
    const char *signal = failure->symptom.signal;
    struct verdict as_touch = *failure;

    as_touch.symptom.kind = MTEST_CPU_TOUCH;
    return bug_matches(bug, failure) ||
           (!recognition->site->platform.simulated &&
            (strcmp(signal, "SIGSEGV") == 0 || strcmp(signal, "SIGBUS") == 0) &&
            bug_matches(bug, &as_touch));
}

static const GPtrArray *bugs_in(const struct recognition *recognition, const char *test)
{
    static const GPtrArray none = { NULL, 0 };

    return recognition ? catalogue_bugs_in(recognition->catalogue, test) : &none;
}

const struct bug *recognise(struct recognition *recognition, const struct job *job,
                            const struct verdict *failure, GError **error)
{
    const GPtrArray *bugs = bugs_in(recognition, failure->id->test);

    for (guint i = 0; i < bugs->len; i++) {
        if (matches(recognition, bugs->pdata[i], failure) &&
            bug_is_present(recognition, bugs->pdata[i], job, error))
            return bugs->pdata[i];
    }
    return NULL;
}

bool recognition_needs_trace(const struct recognition *recognition, const struct job *job,
                             const struct verdict *failure)
{
    const GPtrArray *bugs = bugs_in(recognition, failure->id->test);
    enum presence presence = ABSENT;

    for (guint i = 0; presence == ABSENT && i < bugs->len; i++) {
        if (matches(recognition, bugs->pdata[i], failure))
            presence = presence_of(recognition, bugs->pdata[i], job);
    }
    return presence == UNTRIED;
}

const struct bug *recognition_deadly_bug(struct recognition *recognition, const struct cell *cell,
                                         GError **error)
{
    const GPtrArray *bugs = bugs_in(recognition, cell->test->name);
    g_autofree struct cell_id *id = id_parse(cell->id);

    for (guint i = 0; i < bugs->len; i++) {
        if (bug_may_strike(bugs->pdata[i], id, STATUS_CRASH) &&
            bug_is_present(recognition, bugs->pdata[i], cell->test->job, error))
            return bugs->pdata[i];
    }
    return NULL;
}

bool recognition_foresees_hang(const struct recognition *recognition, const struct cell *cell)
{
    const GPtrArray *bugs = bugs_in(recognition, cell->test->name);
    g_autofree struct cell_id *id = bugs->len > 0 ? id_parse(cell->id) : NULL;

    for (guint i = 0; i < bugs->len; i++) {
        if (bug_may_strike(bugs->pdata[i], id, STATUS_TIMEOUT) &&
            presence_of(recognition, bugs->pdata[i], cell->test->job) == PRESENT)
            return true;
    }
    return false;
}

bool recognition_foresees_damage(const struct recognition *recognition, const struct cell *cell)
{
    const GPtrArray *bugs = bugs_in(recognition, cell->test->name);
    g_autofree struct cell_id *id = bugs->len > 0 ? id_parse(cell->id) : NULL;

    for (guint i = 0; i < bugs->len; i++) {
        const struct bug *bug = bugs->pdata[i];

        if (bug->heap && bug_may_strike(bug, id, STATUS_PENDING))
            return true;
    }
    return false;
}

void recognition_add_damage(const struct recognition *recognition, const struct verdict *verdict,
                            GPtrArray *damaging)
{
    const GPtrArray *bugs = bugs_in(recognition, verdict->id->test);

    for (guint i = 0; i < bugs->len; i++) {
        struct bug *bug = bugs->pdata[i];

        if (bug->heap && bug_covers(bug, verdict) && !g_ptr_array_find(damaging, bug, NULL))
            g_ptr_array_add(damaging, bug);
    }
}
