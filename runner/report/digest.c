#include "runner/report/digest.h"

#include "gpu/gpu.h"
#include "runner/platform.h"
#include "runner/text.h"

#include <string.h>

/* For each group, of new and of known failures. The first ones come with their details. */
#define LISTED_CELLS 100
#define DETAILED_CELLS 3
#define SHOWN_CHARACTERS 600

static void shown_cell_free(void *data)
{
    struct shown_cell *cell = data;

    g_free(cell->id);
    g_free(cell->message);
    g_free(cell->rerun);
    g_free(cell);
}

static void group_free(void *data)
{
    struct group *group = data;

    g_free(group->test);
    g_free(group->name);
    g_free(group->reason);
    g_string_free(group->news, TRUE);
    g_string_free(group->knowns, TRUE);
    g_ptr_array_unref(group->shown);
    g_free(group);
}

static bool take_recheck(json_t *cell, void *rechecks, GError **error G_GNUC_UNUSED)
{
    json_object_set(rechecks, text_of(cell, "id"), json_object_get(cell, "status"));
    return true;
}

bool digest_open(struct digest *digest, const struct results *results, GError **error)
{
    g_autofree char *rechecks = g_build_filename(results->folder, RECHECKS_FILE, NULL);

    *digest = (struct digest){
        .run = results->run,
        .platform = platform_describe(results->run),
        .cases = g_ptr_array_new_with_free_func(group_free),
        .lines = g_ptr_array_new_with_free_func(group_free),
        .cases_by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .lines_by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .rechecks = json_object(),
    };
    return !g_file_test(rechecks, G_FILE_TEST_EXISTS) ||
           journal_read(results->folder, RECHECKS_FILE, take_recheck, digest->rechecks, NULL,
                        error);
}

void digest_clear(struct digest *digest)
{
    g_free(digest->platform);
    g_ptr_array_unref(digest->cases);
    g_ptr_array_unref(digest->lines);
    g_hash_table_unref(digest->cases_by_name);
    g_hash_table_unref(digest->lines_by_name);
    json_decref(digest->rechecks);
}

static struct group *find_group(GPtrArray *groups, GHashTable *by_name, const char *test,
                                const char *name)
{
    struct group *group = g_hash_table_lookup(by_name, name);

    if (!group) {
        group = g_new(struct group, 1);
        *group = (struct group){ .test = g_strdup(test),
                                 .name = g_strdup(name),
                                 .news = g_string_new(NULL),
                                 .knowns = g_string_new(NULL),
                                 .shown = g_ptr_array_new_with_free_func(shown_cell_free) };
        g_ptr_array_add(groups, group);
        g_hash_table_insert(by_name, g_strdup(name), group);
    }
    return group;
}

const char *digest_recheck_note(const struct digest *digest, const char *id)
{
    const enum status again = status_named(text_of(digest->rechecks, id));

    if (again == STATUS_PASS)
        return "passed when run alone: flaky, or dependent on earlier cells";
    return status_is_failure(again) ? "failed again when run alone" : "";
}

guint64 totals_new(const struct totals *totals)
{
    return totals_failed(totals) - totals->known;
}

static void list_cell(const struct digest *digest, GString *listing, const json_t *cell,
                      guint64 number)
{
    const char *id = text_of(cell, "id"), *note = digest_recheck_note(digest, id);

    if (number > LISTED_CELLS)
        return;
    g_string_append_printf(listing, "%s%s: %s", flag_of(cell, "known") ? "known " : "",
                           text_of(cell, "status"), id);
    g_string_append_printf(listing, *note ? " (%s)\n" : "%s\n", note);
    if (number <= DETAILED_CELLS && !flag_of(cell, "known"))
        g_string_append_printf(listing, "%s\nrerun: %s\n", text_of(cell, "message"),
                               text_of(cell, "rerun"));
}

static void add_cell(const struct digest *digest, struct group *group, const json_t *cell)
{
    const enum status status = status_of(cell);
    const bool known = flag_of(cell, "known");

    totals_count(&group->totals, cell);
    group->seconds += json_number_value(json_object_get(cell, "seconds"));
    if (status == STATUS_PASS)
        return;
    if (status != STATUS_SKIP)
        list_cell(digest, known ? group->knowns : group->news, cell,
                  known ? group->totals.known : totals_new(&group->totals));
    if (!group->reason || (status != STATUS_SKIP && (known ? totals_failed(&group->totals)
                                                           : totals_new(&group->totals)) == 1)) {
        g_free(group->reason);
        group->reason = first_line(text_of(cell, known ? "known_reason" : "message"));
    }
}

static void show_cell(struct group *group, const json_t *cell)
{
    const bool known = flag_of(cell, "known");
    const guint64 place = known ? group->shown->len : totals_new(&group->totals) - 1;
    const char *message = text_of(cell, "message");

    if (!status_is_failure(status_of(cell)) || place >= SHOWN_CELLS)
        return;

    struct shown_cell *shown = g_new(struct shown_cell, 1);
    *shown =
        (struct shown_cell){ status_of(cell), known, g_strdup(text_of(cell, "id")),
                             g_utf8_substring(message, 0,
                                              MIN(SHOWN_CHARACTERS, g_utf8_strlen(message, -1))),
                             g_strdup(text_of(cell, "rerun")) };
    g_ptr_array_insert(group->shown, (int)place, shown);
    g_ptr_array_set_size(group->shown, (int)MIN(SHOWN_CELLS, group->shown->len));
}

/* For a cell of the first release, its id must tell. */
static bool verified_device_bytes(const json_t *cell)
{
    const json_t *axes = json_object_get(cell, "axes");
    const char *const sides[] = { text_of(axes, "even"), text_of(axes, "odd") };
    bool on_device = false;

    if (json_object_get(cell, "device_bytes"))
        return number_of(cell, "device_bytes") > 0;
    for (size_t i = 0; i < G_N_ELEMENTS(sides); i++) {
        enum gpu_kind kind;

        on_device |= gpu_kind_parse(sides[i], &kind) && gpu_kind_relative(kind) == GPU_DEVICE;
    }
    return on_device && number_of(cell, "bytes") > 0 && strcmp(text_of(axes, "count"), "0") != 0;
}

void digest_take(struct digest *digest, const json_t *cell)
{
    const json_t *axes = json_object_get(cell, "axes");
    const char *test = text_of(cell, "test"), *profile = text_of(axes, "profile");
    g_autofree char *line = g_strdup_printf("%" G_GUINT64_FORMAT, number_of(cell, "line"));
    g_autofree char *name =
        *text_of(axes, "even")
            ? g_strconcat(test, "/even=", text_of(axes, "even"), "/odd=", text_of(axes, "odd"),
                          *profile ? "/profile=" : "", profile, NULL)
            : g_strdup(text_of(cell, "id"));

    totals_count(&digest->totals, cell);
    digest->device_cells += status_of(cell) == STATUS_PASS && verified_device_bytes(cell);
    digest->planned_cells_seen += !*text_of(cell, "near");

    struct group *own = find_group(digest->cases, digest->cases_by_name, test, name);
    add_cell(digest, own, cell);
    show_cell(own, cell);
    add_cell(digest, find_group(digest->lines, digest->lines_by_name, test, line), cell);
}

char *group_listing(const struct group *group)
{
    const guint64 news = totals_new(&group->totals), knowns = group->totals.known;
    const guint64 unlisted = news - MIN(news, LISTED_CELLS) + knowns - MIN(knowns, LISTED_CELLS);
    g_autofree char *rest =
        g_strdup_printf("and %" G_GUINT64_FORMAT " more, in " CELLS_FILE "\n", unlisted);

    return g_strconcat(group->news->str, group->knowns->str, unlisted > 0 ? rest : "", NULL);
}

char *digest_incomplete(const struct digest *digest)
{
    static const char *const reasons[][2] = {
        { "budget", "its -budget was spent" },
        { "stopfile", "its stop file appeared" },
        { "signal", "it was interrupted" },
        { "error", "it met an error" },
        { "shards", "a shard is missing or did not finish" },
        { "batch", "runtests.batch did not finish" },
    };
    const guint64 planned = number_of(digest->run, "planned");
    const char *reason = flag_of(digest->run, "complete") ? "cells are missing from " CELLS_FILE
                                                          : "it never finished";

    if (flag_of(digest->run, "complete") && digest->planned_cells_seen >= planned)
        return NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(reasons); i++) {
        if (strcmp(text_of(digest->run, "stopped"), reasons[i][0]) == 0)
            reason = reasons[i][1];
    }
    return g_strdup_printf("The run is incomplete: %s, and %" G_GUINT64_FORMAT
                           " of %" G_GUINT64_FORMAT " cells did not run.",
                           reason, planned - MIN(planned, digest->planned_cells_seen), planned);
}

bool digest_stopped_in_order(const struct digest *digest)
{
    const char *stopped = text_of(digest->run, "stopped");

    return strcmp(stopped, "budget") == 0 || strcmp(stopped, "stopfile") == 0;
}
