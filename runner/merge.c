#include "runner/merge.h"

#include "runner/platform.h"
#include "runner/settings.h"
#include "runner/text.h"

#include <stdlib.h>
#include <string.h>

struct part {
    char *folder;
    json_t *run;
    guint64 shard, shards;
};

struct copying {
    struct results *results;
    const struct part *part;
    FILE *rechecks;   /* null while cells are copied */
    GHashTable *logs; /* the new name of each */
};

static void part_clear(void *data)
{
    struct part *part = data;

    g_free(part->folder);
    json_decref(part->run);
}

static const json_t *options_of(const struct part *part)
{
    return json_object_get(part->run, "options");
}

/* Runs of the first release have only the path. */
static bool have_same_rules(const struct part *one, const struct part *other)
{
    if (*text_of(one->run, "known_rules") && *text_of(other->run, "known_rules"))
        return strcmp(text_of(one->run, "known_rules"), text_of(other->run, "known_rules")) == 0;

    g_autofree char *name = g_path_get_basename(text_of(options_of(one), "known"));
    g_autofree char *others = g_path_get_basename(text_of(options_of(other), "known"));
    return strcmp(name, others) == 0;
}

static bool check_part(const GArray *parts, const struct part *part, GError **error)
{
    static const char *const facts[] = { "selection", "gpu", "mpi" };

    if (part->shard == 0 || part->shard > part->shards)
        return set_error(error, "%s is no shard: it was run without -shard", part->folder);
    for (const struct part *other = (struct part *)parts->data; other < part; other++) {
        for (size_t i = 0; i < G_N_ELEMENTS(facts); i++) {
            if (strcmp(text_of(part->run, facts[i]), text_of(other->run, facts[i])) != 0)
                return set_error(error,
                                 "%s and %s are not parts of one run: they differ in their %s",
                                 other->folder, part->folder, facts[i]);
        }
        if (other->shards != part->shards ||
            strcmp(text_of(options_of(part), "seed"), text_of(options_of(other), "seed")) != 0)
            return set_error(
                error,
                "%s and %s are not parts of one run: they differ in their seed or number of shards",
                other->folder, part->folder);

        g_autofree char *setting = settings_difference(options_of(part), options_of(other));
        if (setting || !have_same_rules(part, other))
            return set_error(error, "%s and %s are not parts of one run: they differ in %s",
                             other->folder, part->folder,
                             setting ? setting : "their known failures");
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
        g_autofree char *path = g_build_filename(*folder, "run.json", NULL);
        char *rest;

        if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
            print_text("%s holds no run.", *folder);
            continue;
        }

        struct part part = { .run = results_load_run(*folder, error) };
        if (!part.run)
            return false;
        part.folder = g_strdup(*folder);
        part.shard = g_ascii_strtoull(text_of(options_of(&part), "shard"), &rest, 10);
        part.shards = *rest == '/' ? g_ascii_strtoull(rest + 1, NULL, 10) : 0;
        g_array_append_val(parts, part);
        if (!check_part(parts, &g_array_index(parts, struct part, parts->len - 1), error))
            return false;
    }
    return parts->len > 0 || set_error(error, "there is no shard to merge");
}

static bool copy_log(const struct copying *copying, json_t *cell, GError **error)
{
    const char *name = text_of(cell, "log");
    g_autofree char *file = g_path_get_basename(name);
    g_autofree char *path = g_build_filename(copying->part->folder, "logs", file, NULL);
    g_autofree char *text = NULL;

    /* Where logs were deleted, the verdicts still count. */
    if (!g_hash_table_contains(copying->logs, name) &&
        g_file_get_contents(path, &text, NULL, NULL)) {
        char *copy = results_save_log(copying->results, text, error);

        if (!copy)
            return false;
        g_hash_table_insert(copying->logs, g_strdup(name), copy);
    }

    const char *renamed = g_hash_table_lookup(copying->logs, name);
    json_object_del(cell, "log");
    set_text(cell, "log", renamed);
    return true;
}

static bool copy_cell(json_t *cell, void *data, GError **error)
{
    const struct copying *copying = data;

    /* Several shards may fail outside the cells of one line. */
    if (*text_of(cell, "near")) {
        g_autofree char *id = g_strdup_printf("%s/shard=%" G_GUINT64_FORMAT, text_of(cell, "id"),
                                              copying->part->shard);

        set_text(cell, "id", id);
    }
    if (*text_of(cell, "log") && !copy_log(copying, cell, error))
        return false;
    if (copying->rechecks)
        return journal_append(copying->rechecks, cell) || cannot_write(RECHECKS_FILE, error);
    return results_append(copying->results, cell, error);
}

static bool copy_part(struct results *results, const struct part *part, GError **error)
{
    g_autoptr(GHashTable) logs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autofree char *own = g_build_filename(part->folder, RECHECKS_FILE, NULL);
    g_autofree char *joined = g_build_filename(results->folder, RECHECKS_FILE, NULL);
    struct copying copying = { results, part, NULL, logs };

    if (!journal_read(part->folder, CELLS_FILE, copy_cell, &copying, NULL, error))
        return false;
    if (!g_file_test(own, G_FILE_TEST_EXISTS))
        return true;
    copying.rechecks = fopen(joined, "ae");
    if (!copying.rechecks)
        return cannot_write(joined, error);

    const bool copied = journal_read(part->folder, RECHECKS_FILE, copy_cell, &copying, NULL, error);
    return (fclose(copying.rechecks) == 0 || cannot_write(joined, copied ? error : NULL)) && copied;
}

static void describe_run(json_t *run, const GArray *parts)
{
    const struct part *first = (struct part *)parts->data;
    json_t *options = json_deep_copy(options_of(first)), *unreached = json_object();
    struct platform platform = { .simulated = flag_of(first->run, "simulated") };
    static const char *const same[] = { "gpu",      "mpi",       "gpu_claim", "lines",
                                        "selected", "selection", "started",   "known_rules" };

    for (const struct part *part = first; part < first + parts->len; part++) {
        json_t *counts = json_object_get(part->run, "unreached");

        platform_add_places(&platform, part->run);
        for (void *entry = json_object_iter(counts); entry;
             entry = json_object_iter_next(counts, entry))
            add_to_count(unreached, json_object_iter_key(entry),
                         number_of(counts, json_object_iter_key(entry)));
    }
    platform_store(&platform, run);
    platform_clear(&platform);
    for (size_t i = 0; i < G_N_ELEMENTS(same); i++)
        json_object_set(run, same[i], json_object_get(first->run, same[i]));
    json_object_del(options, "shard");
    json_object_set_new(run, "options", options);
    json_object_set_new(run, "unreached", unreached);
    set_number(run, "planned", number_of(run, "selected"));
}

static const char *why_incomplete(const GArray *parts)
{
    const struct part *first = (struct part *)parts->data;
    const char *reason = NULL;

    if (parts->len < first->shards)
        return "shards";
    for (const struct part *part = first; part < first + parts->len; part++) {
        if (flag_of(part->run, "complete"))
            continue;
        if (strcmp(text_of(part->run, "stopped"), "budget") != 0)
            return "shards";
        reason = "budget";
    }
    return reason;
}

bool merge_shards(struct results *results, struct options *options, GError **error)
{
    g_autoptr(GArray) parts = g_array_new(FALSE, FALSE, sizeof(struct part));

    g_array_set_clear_func(parts, part_clear);
    if (!read_parts(parts, option_value(options, OPTION_MERGE), error) ||
        !settings_restore(options, options_of((struct part *)parts->data), error) ||
        !results_create(results, options, error))
        return false;
    describe_run(results->run, parts);

    g_autofree char *rules =
        g_build_filename(((struct part *)parts->data)->folder, KNOWN_FILE, NULL);
    if (!results_keep_known(results, rules, error))
        return false;
    for (guint i = 0; i < parts->len; i++) {
        if (!copy_part(results, &g_array_index(parts, struct part, i), error))
            return false;
    }
    return results_finish(results, why_incomplete(parts), error);
}
