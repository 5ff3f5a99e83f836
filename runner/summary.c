#include "runner/summary.h"

#include "gpu/gpu.h"
#include "runner/results.h"
#include "runner/text.h"

#include <string.h>

#define MAX_REASONS 10

struct square {
    guint ran, failed;
};

struct test_summary {
    char *name;
    guint cells, failed;
    bool has_pairs;
    struct square squares[GPU_KIND_COUNT][GPU_KIND_COUNT];
    json_t *example; /* its first failure that is not known; one that ran, if there is one */
};

struct summary {
    GPtrArray *tests;
    GHashTable *by_name;
    json_t *known, *skipped; /* counts by reason, in the order of arrival */
};

static const char *text_of(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));

    return text ? text : "";
}

static bool has_status(const json_t *cell, enum status status)
{
    return strcmp(text_of(cell, "status"), status_names[status]) == 0;
}

static void test_summary_free(void *data)
{
    struct test_summary *test = data;

    g_free(test->name);
    json_decref(test->example);
    g_free(test);
}

static struct test_summary *find_test(struct summary *summary, const char *name)
{
    struct test_summary *test = g_hash_table_lookup(summary->by_name, name);

    if (!test) {
        test = g_new0(struct test_summary, 1);
        test->name = g_strdup(name);
        g_ptr_array_add(summary->tests, test);
        g_hash_table_insert(summary->by_name, test->name, test);
    }
    return test;
}

static void count_reason(json_t *counts, const char *reason)
{
    json_int_t before = json_integer_value(json_object_get(counts, reason));

    json_object_set_new(counts, reason, json_integer(before + 1));
}

static void take_cell(json_t *cell, void *data)
{
    struct summary *summary = data;
    const json_t *axes = json_object_get(cell, "axes");
    enum gpu_kind even, odd;

    if (has_status(cell, STATUS_SKIP)) {
        count_reason(summary->skipped, text_of(cell, "message"));
        return;
    }
    struct test_summary *test = find_test(summary, text_of(cell, "test"));
    const bool failed = !has_status(cell, STATUS_PASS);
    test->cells++;
    test->failed += failed;
    if (gpu_kind_parse(text_of(axes, "even"), &even) &&
        gpu_kind_parse(text_of(axes, "odd"), &odd)) {
        test->has_pairs = true;
        test->squares[even][odd].ran++;
        test->squares[even][odd].failed += failed;
    }
    if (json_is_true(json_object_get(cell, "known"))) {
        count_reason(summary->known, text_of(cell, "known_reason"));
    } else if (failed && (!test->example || (has_status(test->example, STATUS_BLOCKED) &&
                                             !has_status(cell, STATUS_BLOCKED)))) {
        json_decref(test->example);
        test->example = json_incref(cell);
    }
}

static void print_table(const struct test_summary *test)
{
    enum gpu_kind kinds[GPU_KIND_COUNT];
    int count = 0;

    for (int kind = 0; kind < GPU_KIND_COUNT; kind++) {
        guint ran = 0;

        for (int other = 0; other < GPU_KIND_COUNT; other++)
            ran += test->squares[kind][other].ran + test->squares[other][kind].ran;
        if (kind < GPU_MATRIX_KIND_COUNT || ran > 0)
            kinds[count++] = kind;
    }
    printf("  %-12s", "even \\ odd");
    for (int odd = 0; odd < count; odd++)
        printf(" %12s", gpu_kind_name(kinds[odd]));
    for (int even = 0; even < count; even++) {
        printf("\n  %-12s", gpu_kind_name(kinds[even]));
        for (int odd = 0; odd < count; odd++) {
            const struct square *square = &test->squares[kinds[even]][kinds[odd]];
            g_autofree char *share = g_strdup_printf("%u/%u", square->failed, square->ran);

            printf(" %12s", square->failed > 0 ? share : square->ran > 0 ? "ok" : "-");
        }
    }
    putchar('\n');
}

static void print_failed_test(const struct test_summary *test, const char *folder)
{
    const json_t *cell = test->example;
    const json_t *frames = json_object_get(cell, "frames");
    g_auto(GStrv) lines = g_strsplit(text_of(cell, "message"), "\n", -1);

    print_text("\n%s: %u of %u cells failed", test->name, test->failed, test->cells);
    if (test->has_pairs)
        print_table(test);
    print_text("  %s: %s", text_of(cell, "status"), text_of(cell, "id"));
    for (char **line = lines; *line; line++)
        print_text("    %s", *line);
    for (size_t i = 0; i < json_array_size(frames); i++)
        print_text("    #%zu %s", i, json_string_value(json_array_get(frames, i)));
    if (*text_of(cell, "log"))
        print_text("  log: %s/%s", folder, text_of(cell, "log"));
    print_text("  rerun: %s", text_of(cell, "rerun"));
}

static void print_reasons(const char *heading, json_t *counts)
{
    size_t printed = 0;

    if (json_object_size(counts) > 0)
        print_text("\n%s:", heading);
    for (void *entry = json_object_iter(counts); entry && printed < MAX_REASONS;
         entry = json_object_iter_next(counts, entry), printed++)
        print_text("  %6" JSON_INTEGER_FORMAT "  %s",
                   json_integer_value(json_object_iter_value(entry)), json_object_iter_key(entry));
    if (json_object_size(counts) > printed)
        print_text("  and %zu more reasons", json_object_size(counts) - printed);
}

bool summary_print(const char *folder, GError **error)
{
    g_autoptr(GPtrArray) tests = g_ptr_array_new_with_free_func(test_summary_free);
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    struct summary summary = { tests, by_name, json_object(), json_object() };
    bool ok = results_read(folder, take_cell, &summary, error);

    for (guint i = 0; ok && i < tests->len; i++) {
        const struct test_summary *test = tests->pdata[i];

        if (test->example)
            print_failed_test(test, folder);
    }
    if (ok) {
        print_reasons("Known failures", summary.known);
        print_reasons("Skipped", summary.skipped);
    }
    json_decref(summary.known);
    json_decref(summary.skipped);
    return ok;
}
