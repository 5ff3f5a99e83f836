#include "runner/store/merge.h"

#include "runner/base/text.h"
#include "runner/store/restore.h"
#include "runner/store/traces.h"

#include <string.h>

struct part {
    char *folder;
    struct run_info run;
    guint64 shard, shards;
};

struct copying {
    struct results *results;
    const struct part *part;
    FILE *journal; /* null while cells are copied */
    bool are_variations;
    GHashTable *logs; /* the new name of each */
};

static void part_clear(void *data)
{
    struct part *part = data;

    g_free(part->folder);
    run_info_clear(&part->run);
}

/* Runs of the first release have only the path. */
static bool have_same_rules(const struct run_info *one, const struct run_info *other)
{
    if (one->known_rules && other->known_rules)
        return strcmp(one->known_rules, other->known_rules) == 0;

    g_autofree char *name = g_path_get_basename(settings_text(&one->settings, OPTION_KNOWN));
    g_autofree char *others = g_path_get_basename(settings_text(&other->settings, OPTION_KNOWN));
    return strcmp(name, others) == 0;
}

/* Null if they are parts of one run. */
static char *difference(const struct part *part, const struct part *peer)
{
    const struct run_info *one = &part->run, *other = &peer->run;

    if (g_strcmp0(one->selection, other->selection) != 0)
        return g_strdup("their selection");
    if (g_strcmp0(one->platform.gpu, other->platform.gpu) != 0)
        return g_strdup("their gpu");
    if (!platform_may_have_mpi(&one->platform, other->platform.mpi))
        return g_strdup("their mpi");
    if (part->shards != peer->shards || strcmp(settings_text(&one->settings, OPTION_SEED),
                                               settings_text(&other->settings, OPTION_SEED)) != 0)
        return g_strdup("their seed or number of shards");

    char *setting = settings_difference(&one->settings, &other->settings);
    return setting || have_same_rules(one, other) ? setting : g_strdup("their known failures");
}

static bool check_part(const GArray *parts, const struct part *part, GError **error)
{
    if (part->shard == 0 || part->shard > part->shards)
        return set_error(error, "%s is no shard: it was run without -shard", part->folder);
    for (const struct part *other = (struct part *)parts->data; other < part; other++) {
        g_autofree char *what = difference(part, other);

        if (what)
            return set_error(error, "%s and %s are not parts of one run: they differ in %s",
                             other->folder, part->folder, what);
        if (other->shard == part->shard)
            return set_error(error, "%s and %s are the same shard", other->folder, part->folder);
    }
    return true;
}

/* A shard whose job never started has no folder. */
static bool read_parts(GArray *parts, const char *list, GError **error)
{
    g_auto(GStrv) folders = g_strsplit(list, ",", -1);

    for (char **folder = folders; *folder; folder++) {
        g_autofree char *path = g_build_filename(*folder, RUN_FILE, NULL);
        char *rest;

        if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
            print_text("%s holds no run.", *folder);
            continue;
        }

        struct part part = { .folder = NULL };
        if (!run_info_load(&part.run, *folder, error))
            return false;
        part.folder = g_strdup(*folder);
        part.shard = g_ascii_strtoull(settings_text(&part.run.settings, OPTION_SHARD), &rest, 10);
        part.shards = *rest == '/' ? g_ascii_strtoull(rest + 1, NULL, 10) : 0;
        g_array_append_val(parts, part);
        if (!check_part(parts, &g_array_index(parts, struct part, parts->len - 1), error))
            return false;
    }
    return parts->len > 0 || set_error(error, "there is no shard to merge");
}

static bool copy_log(const struct copying *copying, struct verdict *verdict, GError **error)
{
    const char *name = verdict->log;
    g_autofree char *file = g_path_get_basename(name);
    g_autofree char *path = g_build_filename(copying->part->folder, "logs", file, NULL);
    g_autofree char *text = NULL;

    /* Where logs were deleted, the verdicts still count. */
    if (!g_hash_table_contains(copying->logs, name) &&
        g_file_get_contents(path, &text, NULL, NULL)) {
        char *copy = results_save_log(copying->results, NULL, text, error);

        if (!copy)
            return false;
        g_hash_table_insert(copying->logs, g_strdup(name), copy);
    }
    verdict->log = g_hash_table_lookup(copying->logs, name);
    return true;
}

static bool copy_cell(const struct verdict *original, void *data, GError **error)
{
    const struct copying *copying = data;
    struct verdict verdict = *original;
    g_autofree struct cell_id *id = NULL;

    /* Several shards may fail outside the cells of one line. */
    if (verdict.near && !copying->are_variations) {
        g_autofree char *shard = g_strdup_printf("%" G_GUINT64_FORMAT, copying->part->shard);

        id = id_with(verdict.id, "shard", shard);
        verdict.id = id;
    }
    if (verdict.log && !copy_log(copying, &verdict, error))
        return false;
    if (copying->journal)
        return journal_append(copying->journal, &verdict) ||
               cannot_write(copying->results->folder, error);
    return results_append(copying->results, &verdict, error);
}

static bool copy_traces(const struct results *results, const struct part *part, GError **error)
{
    g_autoptr(GPtrArray) traces = traces_load(part->folder, error);

    for (guint i = 0; !*error && i < traces->len; i++)
        traces_append(results->folder, traces->pdata[i], error);
    return !*error;
}

/* One that a part need not have. */
static bool copy_journal(struct copying copying, const char *name, GError **error)
{
    g_autofree char *own = g_build_filename(copying.part->folder, name, NULL);
    g_autofree char *joined = g_build_filename(copying.results->folder, name, NULL);

    if (!g_file_test(own, G_FILE_TEST_EXISTS))
        return true;
    copying.journal = fopen(joined, "ae");
    copying.are_variations = g_str_equal(name, VARIATIONS_FILE);
    if (!copying.journal)
        return cannot_write(joined, error);

    const bool copied = journal_read(copying.part->folder, name, copy_cell, &copying, NULL, error);
    return (fclose(copying.journal) == 0 || cannot_write(joined, copied ? error : NULL)) && copied;
}

static bool copy_part(struct results *results, const struct part *part, GError **error)
{
    g_autoptr(GHashTable) logs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    struct copying copying = { results, part, NULL, false, logs };

    return copy_traces(results, part, error) &&
           journal_read(part->folder, CELLS_FILE, copy_cell, &copying, NULL, error) &&
           copy_journal(copying, RECHECKS_FILE, error) &&
           copy_journal(copying, VARIATIONS_FILE, error);
}

/* Takes what the parts share from the first. */
static void describe_run(struct run_info *run, GArray *parts)
{
    struct part *first = (struct part *)parts->data;

    for (const struct part *part = first; part < first + parts->len; part++) {
        const struct counts *unreached = &part->run.unreached;

        platform_absorb(&run->platform, &part->run.platform);
        run->planned += part->run.planned;
        run->added_placements |= part->run.added_placements;
        stored_lines_absorb(first->run.lines, part->run.lines);
        for (guint i = 0; i < counts_size(unreached); i++)
            counts_add(&run->unreached, counts_name(unreached, i),
                       counts_of(unreached, counts_name(unreached, i)));
    }
    replace_text(&run->started, first->run.started);
    run->selection = g_steal_pointer(&first->run.selection);
    run->known_rules = g_steal_pointer(&first->run.known_rules);
    run->lines = g_steal_pointer(&first->run.lines);
    run->selected = first->run.selected;
    run->planned = MAX(run->planned, run->selected);
    run->settings = first->run.settings;
    first->run.settings = (struct settings){ .folder = NULL };
    g_clear_pointer(&run->settings.values[OPTION_SHARD], g_ptr_array_unref);
}

static enum stop why_incomplete(const GArray *parts)
{
    const struct part *first = (struct part *)parts->data;
    enum stop reason = NOT_STOPPED;

    if (parts->len < first->shards)
        return STOP_SHARDS;
    for (const struct part *part = first; part < first + parts->len; part++) {
        if (part->run.complete)
            continue;
        if (part->run.stopped != STOP_BUDGET)
            return STOP_SHARDS;
        reason = STOP_BUDGET;
    }
    return reason;
}

bool merge_shards(struct results *results, struct options *options, GError **error)
{
    g_autoptr(GArray) parts = g_array_new(FALSE, FALSE, sizeof(struct part));

    g_array_set_clear_func(parts, part_clear);
    if (!read_parts(parts, option_value(options, OPTION_MERGE), error) ||
        !settings_restore(options, &((struct part *)parts->data)->run.settings, error) ||
        !results_create(results, options, error))
        return false;
    describe_run(&results->run, parts);

    g_autofree char *rules =
        g_build_filename(((struct part *)parts->data)->folder, KNOWN_FILE, NULL);
    if (g_file_test(rules, G_FILE_TEST_EXISTS) && !results_keep_known(results, rules, error))
        return false;
    for (guint i = 0; i < parts->len; i++) {
        if (!copy_part(results, &g_array_index(parts, struct part, i), error))
            return false;
    }
    return results_finish(results, why_incomplete(parts), error);
}
