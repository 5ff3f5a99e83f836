#include "runner/report/summary.h"

#include "gpu/gpu.h"
#include "runner/base/text.h"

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
    struct verdict
        *example; /* its first failure that nothing accounts for; if it can be, one that ran */
};

static void test_summary_free(void *data)
{
    struct test_summary *test = data;

    g_free(test->name);
    verdict_free(test->example);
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
    const char *earlier = g_hash_table_lookup(summary->skip_texts, cause);
    const bool varies = earlier && strcmp(earlier, message) != 0;

    g_hash_table_insert(summary->skip_texts, g_strdup(cause), g_strdup(varies ? cause : message));
    counts_add(&summary->skipped, cause, 1);
}

void summary_take(struct summary *summary, const struct verdict *verdict)
{
    enum gpu_kind even, odd;

    if (verdict->status == STATUS_SKIP) {
        count_skip(summary, verdict->message);
        return;
    }
    struct test_summary *test = find_test(summary, verdict->id->test);
    const bool failed = verdict->status != STATUS_PASS;
    test->cells++;
    test->failed += failed;
    if (gpu_kind_parse(id_value(verdict->id, "even"), &even) &&
        gpu_kind_parse(id_value(verdict->id, "odd"), &odd)) {
        test->has_pairs = true;
        test->squares[even][odd].ran++;
        test->squares[even][odd].failed += failed;
    }
    if (failed && !verdict->known_reason && !verdict->bug &&
        (!test->example ||
         (test->example->status == STATUS_BLOCKED && verdict->status != STATUS_BLOCKED))) {
        verdict_free(test->example);
        test->example = verdict_copy(verdict);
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
    const struct verdict *verdict = test->example;
    g_auto(GStrv) lines = g_strsplit(verdict->message, "\n", -1);

    print_text("\n%s: %u of %u cells failed", test->name, test->failed, test->cells);
    if (test->has_pairs)
        print_table(test);
    print_text("  %s: %s", status_names[verdict->status], verdict->id->text);
    for (char **line = lines; *line; line++)
        print_text("    %s", *line);
    for (size_t i = 0; i < verdict->frames->len; i++)
        print_text("    #%zu %s", i, (char *)verdict->frames->pdata[i]);
    if (verdict->log)
        print_text("  log: %s/%s", folder, verdict->log);
    print_text("  rerun: %s", verdict->rerun);
}

/* `texts`, unless it is null, has what to print for each key. */
static void print_reasons(const char *heading, const struct counts *counts, GHashTable *texts)
{
    if (counts_size(counts) > 0)
        print_text("\n%s:", heading);
    for (guint i = 0; i < MIN(counts_size(counts), MAX_REASONS); i++) {
        const char *reason = counts_name(counts, i);

        print_text("  %6" G_GUINT64_FORMAT "  %s", counts_of(counts, reason),
                   texts ? (char *)g_hash_table_lookup(texts, reason) : reason);
    }
    if (counts_size(counts) > MAX_REASONS)
        print_text("  and %u more", counts_size(counts) - MAX_REASONS);
}

static void print_rechecks(const struct digest *digest)
{
    for (guint i = 0; i < counts_size(&digest->passed_alone); i++) {
        const char *id = counts_name(&digest->passed_alone, i);

        print_text("\n%s\n  %s", id, digest_recheck_note(digest, id));
    }
}

void summary_open(struct summary *summary)
{
    *summary = (struct summary){
        .tests = g_ptr_array_new_with_free_func(test_summary_free),
        .by_name = g_hash_table_new(g_str_hash, g_str_equal),
        .skip_texts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
        .numbers = g_regex_new("\\b\\d+\\b", 0, 0, NULL),
    };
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
        print_reasons("Known failures", &digest->known, NULL);
    print_reasons("Skipped", &summary->skipped, summary->skip_texts);
    print_reasons("Cells that were not reached (run.json has all)", &digest->run->unreached, NULL);
}

void summary_clear(struct summary *summary)
{
    g_ptr_array_unref(summary->tests);
    g_hash_table_unref(summary->by_name);
    counts_clear(&summary->skipped);
    g_hash_table_unref(summary->skip_texts);
    g_regex_unref(summary->numbers);
}
