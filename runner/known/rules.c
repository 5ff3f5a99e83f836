#include "runner/known/rules.h"

#include "runner/base/text.h"
#include "runner/known/globs.h"

#include <fnmatch.h>

#define MAX_RULES 100000

static void rule_free(void *data)
{
    struct rule *rule = data;

    g_free(rule->place);
    g_free(rule->glob);
    g_free(rule->reason);
    g_free(rule);
}

static bool read_rule(const char *line, const char *place, void *rules, GError **error)
{
    if (line[0] == '#')
        return true;

    if (((GPtrArray *)rules)->len == MAX_RULES)
        return set_error(error, "there are more than %d rules", MAX_RULES);

    g_auto(GStrv) words = split_words(line);
    if (g_strv_length(words) < 3)
        return set_error(error, "a known failure is 'GLOB STATUS[,STATUS] REASON', not '%s'", line);

    g_auto(GStrv) statuses = g_strsplit(words[1], ",", -1);
    struct rule *rule = g_new0(struct rule, 1);
    rule->place = g_strdup(place);
    rule->glob = g_strdup(words[0]);
    rule->reason = g_strjoinv(" ", words + 2);
    g_ptr_array_add(rules, rule);
    for (char **name = statuses; *name; name++) {
        int failure;

        if (!**name)
            return set_error(error, "join the statuses with commas and no blanks: fail,crash");
        if (!choose_word("status", *name, status_names + STATUS_FAIL, &failure, error))
            return false;
        rule->expects[STATUS_FAIL + failure] = true;
    }
    return true;
}

struct known *known_read(const char *path, GError **error)
{
    g_autoptr(GPtrArray) rules = g_ptr_array_new_with_free_func(rule_free),
                         globs = g_ptr_array_new();

    if (path && !read_lines(path, read_rule, rules, error))
        return NULL;
    for (guint i = 0; i < rules->len; i++)
        g_ptr_array_add(globs, ((struct rule *)rules->pdata[i])->glob);

    struct known *known = g_new(struct known, 1);
    *known = (struct known){ g_steal_pointer(&rules), glob_index_new(globs) };
    return known;
}

void known_free(struct known *known)
{
    glob_index_free(known->index);
    g_ptr_array_unref(known->rules);
    g_free(known);
}

bool rule_covers(const struct rule *rule, const char *id)
{
    return fnmatch(rule->glob, id, 0) == 0;
}

GArray *known_covering(const struct known *known, const char *id)
{
    return glob_index_match(known->index, id);
}

const struct rule *known_rule(const struct known *known, const char *id, enum status status)
{
    g_autoptr(GArray) places = known && known->rules->len > 0 ? known_covering(known, id) : NULL;

    for (guint i = 0; places && i < places->len; i++) {
        const struct rule *rule = known->rules->pdata[g_array_index(places, guint, i)];

        if (rule->expects[status])
            return rule;
    }
    return NULL;
}

const char *known_reason(const struct known *known, const char *id, enum status status)
{
    const struct rule *rule = known_rule(known, id, status);

    return rule ? rule->reason : NULL;
}

char *known_digest(const struct known *known)
{
    const GPtrArray *rules = known->rules;
    g_autoptr(GString) text = g_string_new(NULL);

    for (guint i = 0; i < rules->len; i++) {
        const struct rule *rule = rules->pdata[i];

        g_string_append(text, rule->glob);
        for (int status = STATUS_FAIL; status < STATUS_PENDING; status++)
            g_string_append_printf(text, " %d", rule->expects[status]);
        g_string_append_c(text, '\n');
    }
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, text->str, -1);
}
