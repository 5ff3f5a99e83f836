#include "runner/report/summary.h"

#include "gpu/gpu.h"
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

/* Skips that differ only in their numbers have one cause. */
static void count_skip(struct summary *summary, const char *message)
{
    g_autofree char *cause =
        g_regex_replace_literal(summary->numbers, message, -1, 0, "N", 0, NULL);
    const bool varies = json_object_get(summary->skip_texts, cause) &&
                        strcmp(text_of(summary->skip_texts, cause), message) != 0;

    set_text(summary->skip_texts, cause, varies ? cause : message);
    add_to_count(summary->skipped, cause, 1);
}

void summary_take(struct summary *summary, json_t *cell)
{
    const json_t *axes = json_object_get(cell, "axes");
    enum gpu_kind even, odd;

    if (status_of(cell) == STATUS_SKIP) {
        count_skip(summary, text_of(cell, "message"));
        return;
    }
    struct test_summary *test = find_test(summary, text_of(cell, "test"));
    const bool failed = status_of(cell) != STATUS_PASS;
    test->cells++;
    test->failed += failed;
    if (gpu_kind_parse(text_of(axes, "even"), &even) &&
        gpu_kind_parse(text_of(axes, "odd"), &odd)) {
        test->has_pairs = true;
        test->squares[even][odd].ran++;
        test->squares[even][odd].failed += failed;
    }
    if (flag_of(cell, "known")) {
        add_to_count(summary->known, text_of(cell, "known_reason"), 1);
    } else if (failed && (!test->example || (status_of(test->example) == STATUS_BLOCKED &&
                                             status_of(cell) != STATUS_BLOCKED))) {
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
        print_text("    #%zu %s", i, text_at(frames, i));
    if (*text_of(cell, "log"))
        print_text("  log: %s/%s", folder, text_of(cell, "log"));
    print_text("  rerun: %s", text_of(cell, "rerun"));
}

/* `texts`, unless it is null, has what to print for each key. */
static void print_reasons(const char *heading, json_t *counts, const json_t *texts)
{
    size_t printed = 0;

    if (json_object_size(counts) > 0)
        print_text("\n%s:", heading);
    for (void *entry = json_object_iter(counts); entry && printed < MAX_REASONS;
         entry = json_object_iter_next(counts, entry), printed++)
        print_text(
            "  %6" JSON_INTEGER_FORMAT "  %s", json_integer_value(json_object_iter_value(entry)),
            texts ? text_of(texts, json_object_iter_key(entry)) : json_object_iter_key(entry));
    if (json_object_size(counts) > printed)
        print_text("  and %zu more", json_object_size(counts) - printed);
}

static void print_rechecks(const struct digest *digest)
{
    for (void *entry = json_object_iter(digest->rechecks); entry;
         entry = json_object_iter_next(digest->rechecks, entry)) {
        const char *id = json_object_iter_key(entry);

        if (status_named(text_of(digest->rechecks, id)) == STATUS_PASS)
            print_text("\n%s\n  %s", id, digest_recheck_note(digest, id));
    }
}

void summary_open(struct summary *summary)
{
    *summary = (struct summary){ g_ptr_array_new_with_free_func(test_summary_free),
                                 g_hash_table_new(g_str_hash, g_str_equal),
                                 json_object(),
                                 json_object(),
                                 json_object(),
                                 g_regex_new("\\b\\d+\\b", 0, 0, NULL) };
}

void summary_print(const struct summary *summary, const struct digest *digest, const char *folder,
                   bool verbose)
{
    for (guint i = 0; i < summary->tests->len; i++) {
        const struct test_summary *test = summary->tests->pdata[i];

        if (test->example)
            print_failed_test(test, folder);
    }
    print_rechecks(digest);
    if (verbose)
        print_reasons("Known failures", summary->known, NULL);
    print_reasons("Skipped", summary->skipped, summary->skip_texts);
    print_reasons("Cells that were not reached (run.json has all)",
                  json_object_get(digest->run, "unreached"), NULL);
}

void summary_clear(struct summary *summary)
{
    g_ptr_array_unref(summary->tests);
    g_hash_table_unref(summary->by_name);
    json_decref(summary->known);
    json_decref(summary->skipped);
    json_decref(summary->skip_texts);
    g_regex_unref(summary->numbers);
}
