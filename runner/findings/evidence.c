#include "runner/findings/evidence.h"

#include "gpu/gpu.h"
#include "runner/findings/symptom.h"
#include "runner/text.h"

#include <string.h>

static void failure_free(void *data)
{
    g_free(((struct sample *)data)->id);
    g_free(data);
}

static void cluster_free(void *data)
{
    struct cluster *cluster = data;

    g_free(cluster->symptom);
    g_ptr_array_unref(cluster->failures);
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
        words_add(evidence->values[axis], "default");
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

static struct sample sample_of(struct evidence *evidence, const json_t *cell)
{
    json_t *axes = json_object_get(cell, "axes");
    struct sample sample = { .test = number_of_test(evidence, text_of(cell, "test")),
                             .bytes = id_bytes(text_of(cell, "id")) };

    for (void *entry = json_object_iter(axes); entry; entry = json_object_iter_next(axes, entry)) {
        const char *name = json_object_iter_key(entry);
        const guint axis =
            strcmp(name, "count") == 0 ? MOST_AXES : place_of(evidence->axes, name, MOST_AXES);

        /* Values past the last share its bit, which no finding names. */
        if (axis < MOST_AXES)
            sample.values[axis] =
                place_of(evidence->values[axis], text_of(axes, name), MOST_VALUES - 1);
    }
    return sample;
}

static void add_failure(struct evidence *evidence, const json_t *cell)
{
    g_autofree char *symptom = symptom_of(cell);
    g_autofree char *key =
        g_strconcat(text_of(cell, "status"),
                    *text_of(json_object_get(cell, "axes"), "even") ? " " : "\t", symptom, NULL);
    struct cluster *cluster = g_hash_table_lookup(evidence->clusters_by_key, key);
    struct sample *failure = g_new(struct sample, 1);

    if (!cluster) {
        cluster = g_new(struct cluster, 1);
        *cluster = (struct cluster){ status_of(cell), g_steal_pointer(&symptom),
                                     g_ptr_array_new_with_free_func(failure_free) };
        g_ptr_array_add(evidence->clusters, cluster);
        g_hash_table_insert(evidence->clusters_by_key, g_steal_pointer(&key), cluster);
    }
    *failure = sample_of(evidence, cell);
    failure->id = g_strdup(text_of(cell, "id"));
    g_ptr_array_add(cluster->failures, failure);
    g_hash_table_insert(evidence->failures_by_id, failure->id, failure);
}

void evidence_take(struct evidence *evidence, const json_t *cell)
{
    const enum status status = status_of(cell);

    if (status == STATUS_SKIP || flag_of(cell, "known"))
        return;
    if (status == STATUS_BLOCKED) {
        struct sample *cause =
            g_hash_table_lookup(evidence->failures_by_id, text_of(cell, "blocked_by"));

        if (cause)
            cause->blocked++;
    } else if (status != STATUS_PASS) {
        add_failure(evidence, cell);
    } else if (strcmp(text_of(json_object_get(cell, "axes"), "count"), "0") !=
               0) { /* that shows nothing */
        const struct sample sample = sample_of(evidence, cell);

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
