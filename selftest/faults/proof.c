#include "selftest/faults/proof.h"

#include "runner/base/text.h"

#include <string.h>

#define NAME_WIDTH 32
/* How the suite's tests begin the reason in their `missing`. */
#define LACKS_CALL "this MPI has no "

struct table {
    GString *text;
    GPtrArray *faults, *problems;
    struct totals totals;
    guint unproved;
};

static void trial_free(void *data)
{
    struct trial *trial = data;

    g_free(trial->fault);
    g_free(trial->problem);
    g_free(trial);
}

static void test_free(void *data)
{
    struct proved_test *test = data;

    g_free(test->name);
    g_free(test->lacking);
    g_ptr_array_unref(test->trials);
    g_free(test);
}

struct proof proof_new(void)
{
    return (struct proof){ g_ptr_array_new_with_free_func(test_free),
                           g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                           .planted = 0 };
}

void proof_clear(struct proof *proof)
{
    g_ptr_array_unref(proof->tests);
    g_hash_table_unref(proof->sound);
    counts_clear(&proof->excused);
}

struct proved_test *proof_test(const struct proof *proof, const char *name)
{
    for (guint i = 0; i < proof->tests->len; i++) {
        if (strcmp(((struct proved_test *)proof->tests->pdata[i])->name, name) == 0)
            return proof->tests->pdata[i];
    }
    return NULL;
}

struct trial *proof_trial(const struct proved_test *test, const char *fault)
{
    for (guint i = 0; i < test->trials->len; i++) {
        if (strcmp(((struct trial *)test->trials->pdata[i])->fault, fault) == 0)
            return test->trials->pdata[i];
    }
    return NULL;
}

struct proved_test *proof_add_test(struct proof *proof, const char *name)
{
    struct proved_test *test = g_new(struct proved_test, 1);

    *test = (struct proved_test){ .name = g_strdup(name),
                                  .trials = g_ptr_array_new_with_free_func(trial_free) };
    g_ptr_array_add(proof->tests, test);
    return test;
}

struct trial *proof_demand(struct proved_test *test, const char *fault)
{
    struct trial *trial = g_new(struct trial, 1);

    *trial = (struct trial){ .fault = g_strdup(fault) };
    g_ptr_array_add(test->trials, trial);
    return trial;
}

void proof_take_clean(struct proof *proof, const struct verdict *verdict)
{
    struct proved_test *test = proof_test(proof, verdict->id->test);

    if (verdict->status == STATUS_SKIP && g_str_has_prefix(verdict->message, LACKS_CALL))
        replace_text(&test->lacking, verdict->message);
    else
        test->ran = true;
    if (verdict->status == STATUS_PASS)
        g_hash_table_add(proof->sound, g_strdup(verdict->id->text));
}

void proof_take_faulty(struct proof *proof, const char *fault, const struct verdict *verdict,
                       bool was_injected)
{
    struct trial *trial = proof_trial(proof_test(proof, verdict->id->test), fault);
    const enum status status = verdict->status;
    const char *problem = NULL;

    proof->planted += was_injected && status_is_failure(status);
    if (was_injected && verdict->known_reason)
        counts_add(&proof->excused, verdict->bug, 1);
    if (status > STATUS_FAIL)
        problem = "killed the job";
    else if (!was_injected && status != STATUS_PASS)
        problem = "was not injected, yet there is no pass";
    else if (was_injected && status != STATUS_FAIL)
        problem = "was missed";
    else
        trial->caught += was_injected;
    if (problem && !trial->problem)
        trial->problem = g_strdup_printf("%s in %s", problem, verdict->id->text);
}

/* The faults' names run downwards. */
static void append_heading(struct table *table)
{
    size_t longest = 0;

    for (guint i = 0; i < table->faults->len; i++)
        longest = MAX(longest, strlen(table->faults->pdata[i]));
    for (size_t row = longest; row > 0; row--) {
        g_string_append_printf(table->text, "%*s", NAME_WIDTH, "");
        for (guint i = 0; i < table->faults->len; i++) {
            const char *name = table->faults->pdata[i];

            g_string_append_printf(table->text, "%3c",
                                   row > strlen(name) ? ' ' : name[strlen(name) - row]);
        }
        g_string_append_c(table->text, '\n');
    }
}

static void append_square(struct table *table, const char *test, const struct trial *trial)
{
    if (!trial) {
        g_string_append(table->text, "  .");
    } else if (trial->problem) {
        g_string_append(table->text, "  X");
        words_add(table->problems, "%s: %s %s", test, trial->fault, trial->problem);
    } else if (trial->caught > 0) {
        g_string_append_printf(table->text, "%3u", trial->caught);
        table->totals.of[STATUS_PASS]++;
    } else if (trial->may_be_hidden) {
        g_string_append(table->text, "  k");
        table->unproved++;
    } else {
        g_string_append(table->text, "  ?");
        words_add(table->problems, "%s: %s was never injected in a cell that passes without it",
                  test, trial->fault);
    }
}

static void append_row(struct table *table, const struct proved_test *test)
{
    g_string_append_printf(table->text, "%-*s", NAME_WIDTH, test->name);
    if (test->lacking && !test->ran) {
        g_string_append_printf(table->text, "  skipped: %s\n", test->lacking);
        table->totals.of[STATUS_SKIP]++;
        return;
    }
    for (guint i = 0; i < table->faults->len; i++)
        append_square(table, test->name, proof_trial(test, table->faults->pdata[i]));
    g_string_append_c(table->text, '\n');
    if (test->trials->len == 0)
        words_add(table->problems, "%s: no fault is planted; see selftest/faults/applies.txt",
                  test->name);
}

/* A catalogue that excused planted failures would hide real ones. */
static void append_excused(const struct proof *proof, struct table *table)
{
    g_autoptr(GString) bugs = g_string_new(NULL);
    guint64 excused = 0;

    for (guint i = 0; i < counts_size(&proof->excused); i++) {
        const char *bug = counts_name(&proof->excused, i);

        excused += counts_of(&proof->excused, bug);
        g_string_append_printf(bugs, "%s %s %" G_GUINT64_FORMAT, i == 0 ? ":" : ",", bug,
                               counts_of(&proof->excused, bug));
    }
    g_string_append_printf(table->text,
                           "-known=auto excuses %" G_GUINT64_FORMAT " of the %" G_GUINT64_FORMAT
                           " planted failures%s.\n",
                           excused, proof->planted, bugs->str);
    if (100 * excused > proof->planted)
        words_add(table->problems, "-known=auto excuses more than 1%% of the planted failures");
}

struct totals proof_conclude(const struct proof *proof, GString *text)
{
    g_autoptr(GPtrArray) faults = words_new(), problems = words_new();
    struct table table = { .text = text, .faults = faults, .problems = problems };

    for (guint t = 0; t < proof->tests->len; t++) {
        const GPtrArray *trials = ((struct proved_test *)proof->tests->pdata[t])->trials;

        for (guint i = 0; i < trials->len; i++)
            words_add_once(faults, ((struct trial *)trials->pdata[i])->fault);
    }
    append_heading(&table);
    for (guint t = 0; t < proof->tests->len; t++)
        append_row(&table, proof->tests->pdata[t]);
    g_string_append(text, "\nA number counts the cells that caught the fault. X: missed; ?: not "
                          "injected; .: does not apply.\n");
    if (table.unproved > 0)
        g_string_append_printf(
            text,
            "k: not proved here, since a known bug of this MPI fails those cells anyway (%u).\n",
            table.unproved);
    append_excused(proof, &table);
    for (guint i = 0; i < problems->len; i++)
        g_string_append_printf(text, "FAILED %s\n", (char *)problems->pdata[i]);
    g_string_append_printf(text, "%u tests, of which %" G_GUINT64_FORMAT " are skipped.\n",
                           proof->tests->len, table.totals.of[STATUS_SKIP]);
    table.totals.of[STATUS_FAIL] = problems->len;
    return table.totals;
}
