#include "runner/findings/findings.h"

#include "runner/findings/condition.h"
#include "runner/findings/kin.h"
#include "runner/findings/sentence.h"

#include <stdlib.h>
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

/* Axis -> each value that a failure has, as keys. "pair" has the even/odd memory. */
static json_t *values_seen(const struct evidence *evidence, const GPtrArray *failures)
{
    json_t *seen = json_pack("{s{}}", "pair");

    for (guint axis = 0; axis < evidence->axes->len; axis++) {
        const GPtrArray *names = evidence->values[axis];
        json_t *values = json_object();

        for (guint i = 0; i < failures->len; i++) {
            const guint value = ((struct sample *)failures->pdata[i])->values[axis];

            json_object_set_new(values, value < names->len ? names->pdata[value] : "other",
                                json_true());
        }
        json_object_set_new(seen, evidence->axes->pdata[axis], values);
    }
    for (guint i = 0; i < failures->len; i++) {
        const guint8 *values = ((struct sample *)failures->pdata[i])->values;
        g_autofree char *pair =
            g_strjoin("/", evidence->values[EVEN_AXIS]->pdata[values[EVEN_AXIS]],
                      evidence->values[ODD_AXIS]->pdata[values[ODD_AXIS]], NULL);

        json_object_set_new(json_object_get(seen, "pair"), pair, json_true());
    }
    return seen;
}

static json_t *finding_of(const struct evidence *evidence, const struct part *part)
{
    const struct cluster *cluster = part->cluster;
    const GPtrArray *failures = part->failures;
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
    qsort(failures->pdata, part->own, sizeof *failures->pdata, compare_examples);
    for (guint i = 0; i < MIN(EXAMPLES, part->own); i++)
        json_array_append_new(json_object_get(finding, "examples"),
                              text_value(((struct sample *)failures->pdata[i])->id));
    json_object_set_new(finding, "seen", values_seen(evidence, failures));
    set_text(finding, "symptom", cluster->symptom);
    set_number(finding, "other_symptoms", part->symptoms);
    set_text(finding, "size",
             condition.needs_size && smallest > 0                               ? "from"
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

static guint64 weight_of(const json_t *finding)
{
    return number_of(finding, "cells") + number_of(finding, "blocked");
}

json_t *findings_of(const struct evidence *evidence)
{
    g_autoptr(GArray) parts = parts_of(evidence);
    json_t *findings = json_array();

    for (guint i = 0; i < parts->len; i++) {
        json_t *finding = finding_of(evidence, &g_array_index(parts, struct part, i));
        size_t place = json_array_size(findings);

        while (place > 0 && weight_of(json_array_get(findings, place - 1)) < weight_of(finding))
            place--;
        json_array_insert_new(findings, place, finding);
    }
    return findings;
}
