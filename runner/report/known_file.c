#include "runner/report/known_file.h"

#include "runner/base/text.h"

#define PRINTED_RULES 5
#define STALE_FILE "stale-rules.txt"

enum use { MATCHES_NOTHING, NO_LONGER_FAILS, STILL_FAILS };

void rule_use_open(struct rule_use *use, const char *path)
{
    use->known = known_read(path, NULL);
    if (!use->known)
        use->known = known_read(NULL, NULL);
    use->uses = g_new0(guint8, use->known->rules->len + 1);
}

void rule_use_take(struct rule_use *use, const struct verdict *verdict)
{
    const enum status status = verdict_counted_status(verdict);
    g_autoptr(GArray) places = known_covering(use->known, verdict->id->text);

    for (guint i = 0; status != STATUS_SKIP && i < places->len; i++) {
        const guint place = g_array_index(places, guint, i);
        const struct rule *rule = use->known->rules->pdata[place];

        use->uses[place] =
            MAX(use->uses[place], rule->expects[status] ? STILL_FAILS : NO_LONGER_FAILS);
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

        for (guint i = 0; i < use->known->rules->len; i++) {
            const struct rule *rule = use->known->rules->pdata[i];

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
    return use->known->rules->len == 0 || !path || save_text(path, all, error);
}

void rule_use_clear(struct rule_use *use)
{
    known_free(use->known);
    g_free(use->uses);
}

struct draft {
    char *glob, *reason;
    bool expects[STATUS_PENDING];
};

struct drafting {
    GHashTable *passed; /* the globs that would match a cell that passed */
    GPtrArray *drafts;
    GHashTable *by_glob;
};

static void draft_free(void *data)
{
    struct draft *draft = data;

    g_free(draft->glob);
    g_free(draft->reason);
    g_free(draft);
}

/* From the widest to the cell's own id. */
static GPtrArray *globs_for(const struct cell_id *id)
{
    GPtrArray *globs = words_new();

    if (id_has_pair(id)) {
        words_add(globs, "%s/np=*", id->test);
        words_add(globs, "%s/np=*/even=%s/odd=%s*", id->test, id_value(id, "even"),
                  id_value(id, "odd"));
    }
    words_add(globs, "%s", id->text);
    return globs;
}

static bool note_globs(const struct verdict *verdict, void *data, GError **error G_GNUC_UNUSED)
{
    const struct drafting *drafting = data;
    g_autoptr(GPtrArray) globs = globs_for(verdict->id);

    for (guint i = 0; verdict->status == STATUS_PASS && i + 1 < globs->len; i++)
        g_hash_table_add(drafting->passed, g_strdup(globs->pdata[i]));
    return true;
}

static bool draft_rule(const struct verdict *verdict, void *data, GError **error G_GNUC_UNUSED)
{
    const struct drafting *drafting = data;
    g_autoptr(GPtrArray) globs = globs_for(verdict->id);
    guint i = 0;

    if (!status_is_failure(verdict->status))
        return true;
    while (g_hash_table_contains(drafting->passed, globs->pdata[i]))
        i++;

    struct draft *draft = g_hash_table_lookup(drafting->by_glob, globs->pdata[i]);
    if (!draft) {
        draft = g_new0(struct draft, 1);
        draft->glob = g_strdup(globs->pdata[i]);
        draft->reason =
            first_line(verdict->known_reason ? verdict->known_reason : verdict->message);
        g_ptr_array_add(drafting->drafts, draft);
        g_hash_table_insert(drafting->by_glob, draft->glob, draft);
    }
    draft->expects[verdict_counted_status(verdict)] = true;
    return true;
}

static void append_rule(GString *text, const struct draft *draft)
{
    g_autofree char *reason = printable(*draft->reason ? draft->reason : "no reason given");
    const char *separator = "  ";

    g_string_append(text, draft->glob);
    for (int status = STATUS_FAIL; status < STATUS_PENDING; status++) {
        if (draft->expects[status]) {
            g_string_append_printf(text, "%s%s", separator, status_names[status]);
            separator = ",";
        }
    }

    /* This turns a no-break space, which the reader refuses, into a blank. */
    g_autofree char *brief = abridged(reason, 200);
    g_autofree char *plain = g_utf8_normalize(brief, -1, G_NORMALIZE_NFKC);
    g_string_append_printf(text, "  %s\n", plain);
}

bool rules_write(const struct digest *digest, const char *folder, const char *path, GError **error)
{
    g_autoptr(GHashTable) passed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) by_glob = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) drafts = g_ptr_array_new_with_free_func(draft_free);
    g_autoptr(GString) text = g_string_new(NULL);
    g_autofree char *platform = first_line(digest->platform);
    struct drafting drafting = { passed, drafts, by_glob };

    if (!journal_read(folder, CELLS_FILE, note_globs, &drafting, NULL, error) ||
        !journal_read(folder, CELLS_FILE, draft_rule, &drafting, NULL, error))
        return false;
    g_string_printf(text, "# The failures of a run on %s.\n# GLOB STATUS[,STATUS] REASON\n",
                    platform);
    for (guint i = 0; i < drafts->len; i++)
        append_rule(text, drafts->pdata[i]);
    if (!save_text(path, text, error))
        return false;
    print_text("\nWrote %u rules to %s.", drafts->len, path);
    return true;
}
