#include "runner/findings/evidence.h"

#include "gpu/gpu.h"
#include "runner/base/text.h"
#include "runner/known/condition.h"

#include <string.h>

static void failure_free(void *data)
{
    g_free(((struct sample *)data)->id);
    g_free(data);
}

static void cluster_free(void *data)
{
    struct cluster *cluster = data;

    g_ptr_array_unref(cluster->failures);
    g_free(cluster->bug);
    g_free(cluster);
}

static void samples_free(void *samples)
{
    g_array_unref(samples);
}

/* Its place in the list, where it is added if there is room; else `most`. */
static guint place_of(GPtrArray *names, const char *name, guint most)
{
    guint place = 0;

    while (place < names->len && strcmp(names->pdata[place], name) != 0)
        place++;
    if (place == names->len && place < most)
        words_add(names, "%s", name);
    return place;
}

void evidence_open(struct evidence *evidence)
{
    *evidence = (struct evidence){
        .tests = words_new(),
        .passes = g_ptr_array_new_with_free_func(samples_free),
        .axes = words_new(),
        .clusters = g_ptr_array_new_with_free_func(cluster_free),
        .test_numbers = g_hash_table_new(g_str_hash, g_str_equal),
        .clusters_by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .failures_by_id = g_hash_table_new(g_str_hash, g_str_equal),
    };
    words_add_all(evidence->axes, (char *[]){ [EVEN_AXIS] = "even", [ODD_AXIS] = "odd", NULL });
    for (int axis = 0; axis < MOST_AXES; axis++) {
        evidence->values[axis] = words_new();
        words_add(evidence->values[axis], DEFAULT_VALUE);
        /* The two sides number the kinds alike. */
        for (int kind = 0; axis <= ODD_AXIS && kind < GPU_KIND_COUNT; kind++)
            words_add(evidence->values[axis], "%s", gpu_kind_name(kind));
    }
}

static guint32 number_of_test(struct evidence *evidence, const char *name)
{
    void *number = NULL;

    if (g_hash_table_lookup_extended(evidence->test_numbers, name, NULL, &number))
        return GPOINTER_TO_UINT(number);
    words_add(evidence->tests, "%s", name);
    g_ptr_array_add(evidence->passes, g_array_new(FALSE, FALSE, sizeof(struct sample)));
    g_hash_table_insert(evidence->test_numbers, evidence->tests->pdata[evidence->tests->len - 1],
                        GUINT_TO_POINTER(evidence->tests->len - 1));
    return evidence->tests->len - 1;
}

static struct sample sample_of(struct evidence *evidence, const struct cell_id *id)
{
    struct sample sample = { .test = number_of_test(evidence, id->test), .bytes = id_bytes(id) };

    for (const struct axis *own = id->axes; own < id->axes + id->axis_count; own++) {
        const guint axis = strcmp(own->name, "count") == 0
                               ? MOST_AXES
                               : place_of(evidence->axes, own->name, MOST_AXES);

        /* Values past the last share its bit, which no finding names. */
        if (axis < MOST_AXES)
            sample.values[axis] = place_of(evidence->values[axis], own->value, MOST_VALUES - 1);
    }
    return sample;
}

static void add_failure(struct evidence *evidence, const struct verdict *verdict)
{
    g_autofree char *symptom = symptom_describe(&verdict->symptom);
    g_autofree char *key = g_strdup_printf("%d %d %s %s", verdict->status, id_has_pair(verdict->id),
                                           verdict->bug ? verdict->bug : "", symptom);
    struct cluster *cluster = g_hash_table_lookup(evidence->clusters_by_key, key);
    struct sample *failure = g_new(struct sample, 1);

    if (!cluster) {
        cluster = g_new(struct cluster, 1);
        *cluster = (struct cluster){ verdict->status, verdict->symptom,
                                     g_ptr_array_new_with_free_func(failure_free),
                                     g_strdup(verdict->bug) };
        g_ptr_array_add(evidence->clusters, cluster);
        g_hash_table_insert(evidence->clusters_by_key, g_steal_pointer(&key), cluster);
    }
    *failure = sample_of(evidence, verdict->id);
    failure->id = id_parse(verdict->id->text);
    g_ptr_array_add(cluster->failures, failure);
    g_hash_table_insert(evidence->failures_by_id, (char *)failure->id->text, failure);
}

void evidence_take(struct evidence *evidence, const struct verdict *verdict)
{
    if (verdict->status == STATUS_SKIP || verdict->known_reason)
        return;
    if (verdict->status == STATUS_BLOCKED) {
        struct sample *cause =
            verdict->blocked_by ? g_hash_table_lookup(evidence->failures_by_id, verdict->blocked_by)
                                : NULL;

        if (cause)
            cause->blocked++;
    } else if (verdict->status != STATUS_PASS) {
        add_failure(evidence, verdict);
    } else if (!id_is_empty(verdict->id)) {
        const struct sample sample = sample_of(evidence, verdict->id);

        g_array_append_val(evidence->passes->pdata[sample.test], sample);
    }
}

void evidence_clear(struct evidence *evidence)
{
    g_hash_table_unref(evidence->test_numbers);
    g_hash_table_unref(evidence->clusters_by_key);
    g_hash_table_unref(evidence->failures_by_id);
    g_ptr_array_unref(evidence->tests);
    g_ptr_array_unref(evidence->passes);
    g_ptr_array_unref(evidence->axes);
    g_ptr_array_unref(evidence->clusters);
    for (int axis = 0; axis < MOST_AXES; axis++)
        g_ptr_array_unref(evidence->values[axis]);
}
