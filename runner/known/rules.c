#include "runner/known/rules.h"

#include "runner/base/text.h"
#include "runner/cli/known_choice.h"
#include "runner/known/globs.h"

#include <fnmatch.h>

#define MAX_RULES 100000

static void rule_free(void *data)
{
    struct rule *rule = data;

    g_free(rule->place);
    g_free(rule->glob);
    pattern_clear(&rule->pattern);
    g_free(rule->reason);
    g_free(rule);
}

/* A clause behind the symptoms would be taken for the reason, and narrow nothing. */
static bool check_reason(const struct rule *rule, const char *word, GError **error)
{
    if (!strpbrk(word, "=<>") || !g_regex_match_simple("^\\w+(!=|[=<>])", word, G_REGEX_RAW, 0))
        return true;
    if (!pattern_is_only_statuses(&rule->pattern))
        return set_error(error, "write '%s' before the symptoms, or begin the reason otherwise",
                         word);
    print_warning("%s: '%s' is read as the reason; a clause goes before the status", rule->place,
                  word);
    return true;
}

static bool read_rule(const char *line, const char *place, void *rules, GError **error)
{
    if (line[0] == '#')
        return true;

    if (((GPtrArray *)rules)->len == MAX_RULES)
        return set_error(error, "there are more than %d rules", MAX_RULES);

    g_auto(GStrv) words = split_words(line);
    char *const *rest = words + 1;
    struct rule *rule = g_new(struct rule, 1);

    *rule = (struct rule){ .place = g_strdup(place), .glob = g_strdup(words[0]) };
    g_ptr_array_add(rules, rule);
    if (g_strv_length(words) >= 3 && !pattern_read(&rule->pattern, &rest, error))
        return false;
    if (g_strv_length(words) < 3 || !*rest)
        return set_error(error,
                         "a known failure is 'GLOB [CLAUSE...] SYMPTOM[,SYMPTOM] REASON', not '%s'",
                         line);
    rule->reason = g_strjoinv(" ", (char **)rest);
    return check_reason(rule, *rest, error);
}

struct known *known_read(const char *value, GError **error)
{
    g_auto(KnownChoice) choice = known_choice_parse(value);
    g_autoptr(GPtrArray) rules = g_ptr_array_new_with_free_func(rule_free),
                         globs = g_ptr_array_new();

    for (guint i = 0; i < choice.files->len; i++) {
        if (!read_lines(choice.files->pdata[i], read_rule, rules, error))
            return NULL;
    }
    for (guint i = 0; i < rules->len; i++)
        g_ptr_array_add(globs, ((struct rule *)rules->pdata[i])->glob);

    struct known *known = g_new(struct known, 1);
    *known = (struct known){ choice.is_auto, g_steal_pointer(&rules), glob_index_new(globs) };
    return known;
}

void known_free(struct known *known)
{
    glob_index_free(known->index);
    g_ptr_array_unref(known->rules);
    g_free(known);
}

bool rule_covers(const struct rule *rule, const struct verdict *verdict)
{
    return fnmatch(rule->glob, verdict->id->text, 0) == 0 &&
           condition_holds_for(rule->pattern.condition, verdict);
}

GArray *known_candidates(const struct known *known, const char *id)
{
    return glob_index_match(known->index, id);
}

const struct rule *known_rule(const struct known *known, const struct verdict *failure)
{
    g_autoptr(GArray) places = known ? known_candidates(known, failure->id->text) : NULL;

    for (guint i = 0; places && i < places->len; i++) {
        const struct rule *rule = known->rules->pdata[g_array_index(places, guint, i)];

        if (pattern_matches(&rule->pattern, failure))
            return rule;
    }
    return NULL;
}

bool known_foresees(const struct known *known, const char *id, enum status status)
{
    g_autoptr(GArray) places = known && known->rules->len > 0 ? known_candidates(known, id) : NULL;
    g_autofree struct cell_id *parsed = places && places->len > 0 ? id_parse(id) : NULL;

    for (guint i = 0; parsed && i < places->len; i++) {
        const struct rule *rule = known->rules->pdata[g_array_index(places, guint, i)];

        if (pattern_expects_status(&rule->pattern, status) &&
            condition_may_hold(rule->pattern.condition, parsed))
            return true;
    }
    return false;
}

char *known_digest(const struct known *known)
{
    g_autoptr(GString) text = g_string_new(known->takes_bugs ? KNOWN_AUTO "\n" : "");

    for (guint i = 0; i < known->rules->len; i++) {
        const struct rule *rule = known->rules->pdata[i];

        g_string_append_printf(text, "%s %s\n", rule->glob, rule->pattern.text);
    }
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, text->str, -1);
}
