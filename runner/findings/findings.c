#include "runner/findings/findings.h"

#include "runner/findings/condition.h"
#include "runner/findings/sentence.h"
#include "runner/findings/split.h"

#include <string.h>

enum { EXAMPLES = 3, TELLING_BYTES = 64 };

/* Small, but not so small that the fault is hard to see; then with few unusual values. */
static int compare_examples(const void *left, const void *right)
{
    const struct sample *samples[] = { *(void *const *)left, *(void *const *)right };
    double costs[2];

    for (int i = 0; i < 2; i++) {
        const guint64 bytes = samples[i]->bytes;

        costs[i] = bytes < TELLING_BYTES ? 20 - (bytes > 0) : g_bit_storage(bytes) / 4.0;
        for (int axis = 0; axis < MOST_AXES; axis++)
            costs[i] += samples[i]->values[axis] > 0;
    }
    return costs[0] != costs[1] ? (costs[0] > costs[1]) - (costs[0] < costs[1])
                                : strcmp(samples[0]->id, samples[1]->id);
}

static guint64 ranks_of(const char *id)
{
    const char *ranks = strstr(id, "/np=");

    return ranks ? g_ascii_strtoull(ranks + strlen("/np="), NULL, 10) : 0;
}

static json_t *finding_of(const struct evidence *evidence, const struct cluster *cluster,
                          GPtrArray *failures)
{
    const struct condition condition = condition_of(evidence, failures);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    json_t *finding = json_pack("{s[] ss ss so sn s[]}", "tests", "status",
                                status_names[cluster->status], "summary", "", "when",
                                condition_value(evidence, &condition), "repro", "examples");
    guint64 smallest = G_MAXUINT64, largest = 0, ranks = G_MAXUINT64, blocked = 0;

    for (guint i = 0; i < failures->len; i++) {
        const struct sample *failure = failures->pdata[i];

        if (g_hash_table_add(seen, GUINT_TO_POINTER(failure->test)))
            json_array_append_new(json_object_get(finding, "tests"),
                                  text_value(evidence->tests->pdata[failure->test]));
        smallest = MIN(smallest, failure->bytes);
        largest = MAX(largest, failure->bytes);
        ranks = MIN(ranks, ranks_of(failure->id));
        blocked += failure->blocked;
    }
    g_ptr_array_sort(failures, compare_examples);
    for (guint i = 0; i < MIN(EXAMPLES, failures->len); i++)
        json_array_append_new(json_object_get(finding, "examples"),
                              text_value(((struct sample *)failures->pdata[i])->id));
    set_text(finding, "symptom", cluster->symptom);
    set_text(finding, "size",
             condition.needs_size                                               ? "from"
             : condition.passes == 0 && blocked == 0 && largest / 16 > smallest ? "every"
                                                                                : "");
    set_number(finding, "min_bytes", smallest);
    set_number(finding, "np", ranks);
    set_number(finding, "cells", failures->len);
    set_number(finding, "blocked", blocked);
    set_number(finding, "passes", condition.passes);
    sentence_write(finding);
    return finding;
}

/* A threshold shows at other payloads in calls whose buffers hold several messages. */
static bool are_one_fault(const struct evidence *evidence, const GPtrArray *one,
                          const GPtrArray *other)
{
    const struct condition first = condition_of(evidence, one),
                           second = condition_of(evidence, other);
    g_autoptr(json_t) firsts = condition_value(evidence, &first),
                      seconds = condition_value(evidence, &second);

    return (first.needs_size && second.needs_size) ||
           (json_object_size(firsts) > 0 && json_equal(firsts, seconds));
}

static void join_like_parts(const struct evidence *evidence, GPtrArray *parts)
{
    for (guint later = parts->len; later-- > 1;) {
        const GPtrArray *part = parts->pdata[later];
        guint earlier = 0;

        while (earlier < later && !are_one_fault(evidence, parts->pdata[earlier], part))
            earlier++;
        if (earlier == later)
            continue;
        for (guint i = 0; i < part->len; i++)
            g_ptr_array_add(parts->pdata[earlier], part->pdata[i]);
        g_ptr_array_remove_index(parts, later);
    }
}

static guint64 weight_of(const json_t *finding)
{
    return number_of(finding, "cells") + number_of(finding, "blocked");
}

json_t *findings_of(const struct evidence *evidence)
{
    json_t *findings = json_array();

    for (guint c = 0; c < evidence->clusters->len; c++) {
        const struct cluster *cluster = evidence->clusters->pdata[c];
        g_autoptr(GPtrArray) parts = split_failures(evidence, cluster->failures);

        join_like_parts(evidence, parts);
        for (guint i = 0; i < parts->len; i++) {
            json_t *finding = finding_of(evidence, cluster, parts->pdata[i]);
            size_t place = json_array_size(findings);

            while (place > 0 && weight_of(json_array_get(findings, place - 1)) < weight_of(finding))
                place--;
            json_array_insert_new(findings, place, finding);
        }
    }
    return findings;
}
