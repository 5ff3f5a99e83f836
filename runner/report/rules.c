#include "runner/report/rules.h"

#include "runner/known.h"
#include "runner/text.h"

#include <fnmatch.h>
#include <string.h>

#define PRINTED_RULES 5
#define STALE_FILE "stale-rules.txt"

enum use { MATCHES_NOTHING, NO_LONGER_FAILS, STILL_FAILS };

void rule_use_open(struct rule_use *use, const char *path)
{
    use->rules = known_read(path, NULL);
    if (!use->rules)
        use->rules = known_read(NULL, NULL);
    use->uses = g_new0(guint8, use->rules->len + 1);
}

void rule_use_take(struct rule_use *use, const json_t *cell)
{
    const enum status status = counted_status_of(cell);
    const char *id = text_of(cell, "id");

    for (guint i = 0; status != STATUS_SKIP && i < use->rules->len; i++) {
        const struct rule *rule = use->rules->pdata[i];
        const enum use shown = rule->expects[status] ? STILL_FAILS : NO_LONGER_FAILS;

        if (shown > use->uses[i] && fnmatch(rule->glob, id, 0) == 0)
            use->uses[i] = shown;
    }
}

bool rule_use_report(const struct rule_use *use, const char *folder, bool verbose, GError **error)
{
    static const char *const verdicts[] = { "matches no cell that ran",
                                            "no longer fails that way" };
    g_autofree char *path = folder ? g_build_filename(folder, STALE_FILE, NULL) : NULL;
    g_autoptr(GString) all = g_string_new(NULL);

    for (int kind = NO_LONGER_FAILS; kind >= MATCHES_NOTHING; kind--) {
        guint count = 0;

        for (guint i = 0; i < use->rules->len; i++) {
            const struct rule *rule = use->rules->pdata[i];

            if (use->uses[i] != kind)
                continue;
            if (verbose && all->len == 0)
                print_text("\nKnown-failure rules that this run did not need:");
            g_string_append_printf(all, "%s: %s %s\n", rule->place, rule->glob, verdicts[kind]);
            if (verbose && ++count <= PRINTED_RULES)
                print_text("  %s %s", rule->glob, verdicts[kind]);
        }
        if (count > PRINTED_RULES)
            print_text("  and %u more, in " STALE_FILE, count - PRINTED_RULES);
    }
    return use->rules->len == 0 || !path || save_text(path, all, error);
}

void rule_use_clear(struct rule_use *use)
{
    g_ptr_array_unref(use->rules);
    g_free(use->uses);
}

struct drafting {
    GHashTable *passed; /* the globs that would match a cell that passed */
    json_t *rules;      /* by glob */
};

/* From the widest to the cell's own id, ended by a null pointer. */
static char **globs_for(const json_t *cell)
{
    const json_t *axes = json_object_get(cell, "axes");
    const char *test = text_of(cell, "test"), *even = text_of(axes, "even");
    GPtrArray *globs = g_ptr_array_new();

    if (*even) {
        words_add(globs, "%s/np=*", test);
        words_add(globs, "%s/np=*/even=%s/odd=%s*", test, even, text_of(axes, "odd"));
    }
    words_add(globs, "%s", text_of(cell, "id"));
    g_ptr_array_add(globs, NULL);
    return (char **)g_ptr_array_free(globs, FALSE);
}

static bool note_globs(json_t *cell, void *data, GError **error G_GNUC_UNUSED)
{
    const struct drafting *drafting = data;
    g_auto(GStrv) globs = globs_for(cell);

    for (char **glob = globs; status_of(cell) == STATUS_PASS && glob[1]; glob++)
        g_hash_table_add(drafting->passed, g_strdup(*glob));
    return true;
}

static bool draft_rule(json_t *cell, void *data, GError **error G_GNUC_UNUSED)
{
    const struct drafting *drafting = data;

    if (!status_is_failure(status_of(cell)))
        return true;

    g_auto(GStrv) globs = globs_for(cell);
    char **glob = globs;
    while (glob[1] && g_hash_table_contains(drafting->passed, *glob))
        glob++;
    if (!json_object_get(drafting->rules, *glob)) {
        g_autofree char *reason =
            first_line(text_of(cell, flag_of(cell, "known") ? "known_reason" : "message"));

        json_object_set_new(drafting->rules, *glob,
                            json_pack("{ss}", "reason", *reason ? reason : "no reason given"));
    }
    json_object_set_new(json_object_get(drafting->rules, *glob),
                        status_names[counted_status_of(cell)], json_true());
    return true;
}

static void append_rule(GString *text, const char *glob, const json_t *rule)
{
    g_autofree char *reason = printable(text_of(rule, "reason"));
    const char *separator = "  ";

    g_string_append(text, glob);
    for (int status = STATUS_FAIL; status < STATUS_PENDING; status++) {
        if (flag_of(rule, status_names[status])) {
            g_string_append_printf(text, "%s%s", separator, status_names[status]);
            separator = ",";
        }
    }

    /* This turns a no-break space, which the reader refuses, into a blank. */
    g_autofree char *brief = g_utf8_substring(reason, 0, MIN(200, g_utf8_strlen(reason, -1)));
    g_autofree char *plain = g_utf8_normalize(brief, -1, G_NORMALIZE_NFKC);
    g_string_append_printf(text, "  %s\n", plain);
}

bool rules_write(const struct digest *digest, const char *folder, const char *path, GError **error)
{
    g_autoptr(GHashTable) passed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(json_t) rules = json_object();
    g_autoptr(GString) text = g_string_new(NULL);
    g_autofree char *platform = first_line(digest->platform);
    struct drafting drafting = { passed, rules };

    if (!journal_read(folder, CELLS_FILE, note_globs, &drafting, NULL, error) ||
        !journal_read(folder, CELLS_FILE, draft_rule, &drafting, NULL, error))
        return false;
    g_string_printf(text, "# The failures of a run on %s.\n# GLOB STATUS[,STATUS] REASON\n",
                    platform);
    for (void *entry = json_object_iter(rules); entry; entry = json_object_iter_next(rules, entry))
        append_rule(text, json_object_iter_key(entry), json_object_iter_value(entry));
    if (!save_text(path, text, error))
        return false;
    print_text("\nWrote %zu rules to %s.", json_object_size(rules), path);
    return true;
}
