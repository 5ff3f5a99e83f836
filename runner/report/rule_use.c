#include "runner/report/rule_use.h"

#include "runner/base/text.h"

#define STALE_FILE "stale-rules.txt"
#define WIDE_FILE "wide-rules.txt"

enum { PRINTED_STALE = 5, PRINTED_WIDE = 3, MANY_PASSES = 10, WATCHED_CLAUSES = 64 };

/* Of the cells that a rule covers. */
struct tally {
    const struct rule *rule;
    guint64 ran, passed, expected;
    guint64 telling; /* a bit for each clause that has ruled out a cell */
};

void rule_use_open(struct rule_use *use, const struct known *known)
{
    *use = (struct rule_use){ known, g_new0(struct tally, known->rules->len + 1) };
    for (guint i = 0; i < known->rules->len; i++)
        use->tallies[i].rule = known->rules->pdata[i];
}

static bool holds(struct tally *tally, const struct verdict *verdict)
{
    const GPtrArray *condition = tally->rule->pattern.condition;
    bool all_hold = true;

    for (guint i = 0; i < condition->len; i++) {
        if (!clause_holds_for(condition->pdata[i], verdict)) {
            tally->telling |= G_GUINT64_CONSTANT(1) << i % WATCHED_CLAUSES;
            all_hold = false;
        }
    }
    return all_hold;
}

void rule_use_take(struct rule_use *use, const struct verdict *verdict)
{
    g_autoptr(GArray) places = known_candidates(use->known, verdict->id->text);

    for (guint i = 0; verdict->status != STATUS_SKIP && i < places->len; i++) {
        struct tally *tally = &use->tallies[g_array_index(places, guint, i)];
        const struct pattern *pattern = &tally->rule->pattern;

        if (!holds(tally, verdict))
            continue;
        tally->ran++;
        tally->passed += verdict->status == STATUS_PASS;
        tally->expected += verdict->blocked_by ? pattern_expects_status(pattern, verdict->counts_as)
                                               : pattern_expects(pattern, verdict);
    }
}

static void list_stale(const struct rule_use *use, bool has_run, bool verbose, GString *all)
{
    const char *verdict = has_run ? "no longer fails that way" : "matches no cell that ran";
    guint count = 0;

    for (const struct tally *tally = use->tallies; tally->rule; tally++) {
        if (tally->expected > 0 || (tally->ran > 0) != has_run)
            continue;
        if (verbose && all->len == 0)
            print_text("\nKnown-failure rules that this run did not need:");
        g_string_append_printf(all, "%s: %s %s\n", tally->rule->place, tally->rule->glob, verdict);
        if (verbose && ++count <= PRINTED_STALE)
            print_text("  %s %s", tally->rule->glob, verdict);
    }
    if (count > PRINTED_STALE)
        print_text("  and %u more, in " STALE_FILE, count - PRINTED_STALE);
}

static int compare_passes(const void *left, const void *right)
{
    const struct tally *a = *(void *const *)left, *b = *(void *const *)right;

    return (a->passed < b->passed) - (a->passed > b->passed);
}

static void list_wide(const struct rule_use *use, GString *all)
{
    g_autoptr(GPtrArray) wide = g_ptr_array_new();

    for (struct tally *tally = use->tallies; tally->rule; tally++) {
        if (tally->passed >= MANY_PASSES && tally->passed > tally->expected)
            g_ptr_array_add(wide, tally);
    }
    g_ptr_array_sort(wide, compare_passes);
    if (wide->len > 0)
        print_text("\nKnown-failure rules that match many passing cells, where they would hide a "
                   "new bug (%u, in " WIDE_FILE "):",
                   wide->len);
    for (guint i = 0; i < wide->len; i++) {
        const struct tally *tally = wide->pdata[i];
        g_autofree char *line = g_strdup_printf(
            "%s: %s matches %" G_GUINT64_FORMAT " cells that pass, and excuses %" G_GUINT64_FORMAT,
            tally->rule->place, tally->rule->glob, tally->passed, tally->expected);

        g_string_append_printf(all, "%s\n", line);
        if (i < PRINTED_WIDE)
            print_text("  %s", line);
    }
}

/* A misspelt name makes `=` hold for no cell, which is safe, but `!=` for all. */
static void warn_of_idle_clauses(const struct tally *tally)
{
    const GPtrArray *condition = tally->rule->pattern.condition;

    for (guint i = 0; tally->expected > 0 && i < condition->len; i++) {
        const struct clause *clause = condition->pdata[i];

        if (clause->relation == IS_NONE_OF && !(tally->telling >> i % WATCHED_CLAUSES & 1)) {
            g_autofree char *word = clause_word(clause);

            print_warning("%s: '%s' rules out no cell of this run; check its spelling",
                          tally->rule->place, word);
        }
    }
}

static bool save_list(const char *folder, const char *name, const GString *text, GError **error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);

    return save_text(path, text, error);
}

bool rule_use_report(const struct rule_use *use, const char *folder, bool verbose, GError **error)
{
    g_autoptr(GString) stale = g_string_new(NULL), wide = g_string_new(NULL);

    list_stale(use, true, verbose, stale);
    list_stale(use, false, verbose, stale);
    list_wide(use, wide);
    for (const struct tally *tally = use->tallies; tally->rule; tally++)
        warn_of_idle_clauses(tally);
    return use->known->rules->len == 0 || !folder ||
           (save_list(folder, STALE_FILE, stale, error) &&
            save_list(folder, WIDE_FILE, wide, error));
}

void rule_use_clear(struct rule_use *use)
{
    g_free(use->tallies);
}
