#include "runner/report/baseline.h"

#include "runner/base/text.h"

#define PRINTED_CELLS 10
#define CHANGES_FILE "changes.tsv"

const char *const change_headings[CHANGE_COUNT] = { "New failures", "Fixed", "Missing",
                                                    "Now skipped" };

/* Never a null pointer, which would mean that the baseline lacks the cell. */
static void *as_value(enum status status)
{
    return GUINT_TO_POINTER(status + 1);
}

static bool take_earlier(const struct verdict *verdict, void *data, GError **error G_GNUC_UNUSED)
{
    struct baseline *baseline = data;

    if (verdict->status != STATUS_SKIP)
        g_hash_table_insert(baseline->earlier,
                            g_string_chunk_insert(baseline->text, verdict->id->text),
                            as_value(verdict->status));
    return true;
}

bool baseline_open(struct baseline *baseline, const char *folder, GError **error)
{
    *baseline = (struct baseline){ .text = g_string_chunk_new(1 << 16),
                                   .earlier = g_hash_table_new(g_str_hash, g_str_equal) };
    for (int change = 0; change < CHANGE_COUNT; change++)
        baseline->changes[change] = g_ptr_array_new();
    if (!folder)
        return true;

    g_auto(RunInfo) run = { 0 };
    if (!run_info_load(&run, folder, error) ||
        !journal_read(folder, CELLS_FILE, take_earlier, baseline, NULL, error))
        return false;
    baseline->platform = platform_describe(&run.platform);
    return true;
}

void baseline_take(struct baseline *baseline, const struct verdict *verdict)
{
    if (!baseline->platform)
        return;

    const char *id = verdict->id->text;
    const void *before = g_hash_table_lookup(baseline->earlier, id);
    const bool failed_before = before && before != as_value(STATUS_PASS);
    const enum status now = verdict->status;
    enum change change = CHANGE_COUNT;

    if (status_is_failure(now) && !failed_before)
        change = CHANGE_NEW;
    else if (now == STATUS_PASS && failed_before)
        change = CHANGE_FIXED;
    else if (now == STATUS_SKIP && before)
        change = CHANGE_SKIPPED;
    if (change != CHANGE_COUNT)
        g_ptr_array_add(baseline->changes[change], g_string_chunk_insert(baseline->text, id));
    g_hash_table_remove(baseline->earlier, id);
}

bool baseline_finish(struct baseline *baseline, const char *results, GError **error)
{
    static const char *const words[CHANGE_COUNT] = { "new", "fixed", "missing", "skipped" };
    g_autofree char *path = results ? g_build_filename(results, CHANGES_FILE, NULL) : NULL;
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GList) missing =
        g_list_sort(g_hash_table_get_keys(baseline->earlier), (GCompareFunc)g_strcmp0);

    for (const GList *id = missing; id; id = id->next)
        g_ptr_array_add(baseline->changes[CHANGE_MISSING], id->data);
    for (int change = 0; change < CHANGE_COUNT; change++) {
        for (guint i = 0; i < baseline->changes[change]->len; i++)
            g_string_append_printf(text, "%s\t%s\n", words[change],
                                   (char *)baseline->changes[change]->pdata[i]);
    }
    return !baseline->platform || !path || save_text(path, text, error);
}

void baseline_print(const struct baseline *baseline)
{
    if (!baseline->platform)
        return;
    print_text("\nSince the baseline, which ran on %s:", baseline->platform);
    for (int change = 0; change < CHANGE_COUNT; change++) {
        const GPtrArray *ids = baseline->changes[change];

        print_text("  %s: %u", change_headings[change], ids->len);
        for (guint i = 0; i < MIN(ids->len, PRINTED_CELLS); i++)
            print_text("    %s", (char *)ids->pdata[i]);
        if (ids->len > PRINTED_CELLS)
            print_text("    and %u more, in " CHANGES_FILE, ids->len - PRINTED_CELLS);
    }
}

void baseline_clear(struct baseline *baseline)
{
    g_free(baseline->platform);
    g_string_chunk_free(baseline->text);
    g_hash_table_unref(baseline->earlier);
    for (int change = 0; change < CHANGE_COUNT; change++)
        g_ptr_array_unref(baseline->changes[change]);
}
