#include "runner/known/pattern.h"

#include "dtp/spelling.h"
#include "dtp/traits.h"
#include "gpu/gpu.h"
#include "runner/base/text.h"

#include <fnmatch.h>
#include <string.h>

#define ANY_WRONG_DATA "data"

/* Either a status, or a kind of symptom. */
struct expected {
    enum status status;
    enum mtest_symptom kind;
    char *detail; /* a glob for any of the symptom's fields, or null */
};

/* Longer signs first. */
static const struct {
    const char *sign;
    enum relation relation;
    int step; /* from the number written to the one meant */
} signs[] = { { "!=", IS_NONE_OF, 0 }, { ">=", AT_LEAST, 0 }, { "<=", AT_MOST, 0 },
              { "=", IS_ONE_OF, 0 },   { ">", AT_LEAST, 1 },  { "<", AT_MOST, -1 } };

/* Any other name is taken for an axis, since a user's test may have any. */
static const char *const facts[] = { FACT_MEMORY,     FACT_PAIR,       FACT_BYTES,
                                     FACT_TEST,       FACT_BUG,        FACT_TRAIT,
                                     FACT_PIECES,     "profile",       FACT_SEND_TRAIT,
                                     FACT_RECV_TRAIT, FACT_ROOT_TRAIT, "layout",
                                     "count",         "type",          NULL };

static bool check_value(const char *fact, const char *value, GError **error)
{
    enum gpu_kind kind;

    if (!*value)
        return set_error(error, "join the values of %s with commas and no blanks", fact);
    if (strpbrk(value, "*?["))
        return true;
    if (strcmp(fact, FACT_MEMORY) == 0 &&
        !(gpu_kind_parse(value, &kind) && strcmp(gpu_kind_name(kind), value) == 0))
        return set_error(error, "'%s' is no kind of memory, such as host, device or managed",
                         value);
    return !g_str_has_suffix(fact, FACT_TRAIT) ||
           choose_word("trait", value, dtp_trait_names(), NULL, error);
}

static bool read_values(struct clause *clause, const char *text, GError **error)
{
    g_auto(GStrv) values = g_strsplit(text, ",", -1);

    if (strcmp(clause->fact, FACT_BYTES) == 0 || strcmp(clause->fact, FACT_PIECES) == 0)
        return set_error(error, "compare %s with >= or <=", clause->fact);
    for (char **value = values; *value; value++) {
        if (!check_value(clause->fact, *value, error))
            return false;
    }
    words_add_all(clause->values, values);
    return true;
}

static bool read_clause(GPtrArray *condition, const char *word, GError **error)
{
    g_autofree char *fact = g_strndup(word, strcspn(word, "!=<>"));
    const char *rest = word + strlen(fact), *nearest = dtp_nearest(fact, facts);
    size_t i = 0;

    while (i < G_N_ELEMENTS(signs) && !g_str_has_prefix(rest, signs[i].sign))
        i++;
    rest += i < G_N_ELEMENTS(signs) ? strlen(signs[i].sign) : 0;
    if (i == G_N_ELEMENTS(signs) || !*fact || !*rest || strchr("=<>", *rest))
        return set_error(error, "a clause is one word such as op=sum,max or bytes>=16384, not '%s'",
                         word);
    if (dtp_edit_distance(fact, nearest) == 1)
        return set_error(error, "unknown fact '%s'; did you mean '%s'?", fact, nearest);

    struct clause *clause = condition_add_clause(condition, fact, signs[i].relation, 0);
    if (clause->relation == IS_ONE_OF || clause->relation == IS_NONE_OF)
        return read_values(clause, rest, error);
    if (!parse_number(fact, rest, signs[i].step < 0, G_MAXINT64, &clause->number, error))
        return false;
    clause->number += signs[i].step;
    return true;
}

static bool refuse_symptom(const char *name, GError **error)
{
    g_autoptr(GPtrArray) all = words_new();

    words_add_all(all, (char *const *)status_names + STATUS_FAIL);
    words_add(all, ANY_WRONG_DATA);
    for (const char *const *kind = mtest_symptom_names() + 1; *kind; kind++)
        words_add_once(all, *kind);
    g_ptr_array_add(all, NULL);
    if (!*name)
        return set_error(error, "join the statuses with commas and no blanks: fail,crash");
    return choose_word("status", name, (const char *const *)all->pdata, NULL, error);
}

static bool read_expected(GArray *all, const char *word, GError **error)
{
    g_autofree char *name = g_strndup(word, strcspn(word, ":"));
    const char *detail = word[strlen(name)] ? word + strlen(name) + 1 : NULL;
    const enum status status = status_named(name);
    const bool is_data = strcmp(name, ANY_WRONG_DATA) == 0;
    const enum mtest_symptom first = is_data ? MTEST_WRONG_PAYLOAD : symptom_kind_named(name);
    const enum mtest_symptom last = is_data ? MTEST_CHANGED_INPUT : first;

    if (status_is_failure(status) && !detail) {
        g_array_append_vals(all, &(struct expected){ .status = status }, 1);
        return true;
    }
    if (first == MTEST_NO_SYMPTOM)
        return status_is_failure(status) ? set_error(error, "%s takes no detail", name)
                                         : refuse_symptom(name, error);
    for (enum mtest_symptom kind = first; kind <= last; kind++)
        g_array_append_vals(all, &(struct expected){ STATUS_PENDING, kind, g_strdup(detail) }, 1);
    return true;
}

static void expected_clear(void *expected)
{
    g_free(((struct expected *)expected)->detail);
}

bool pattern_read(struct pattern *pattern, char *const **words, GError **error)
{
    g_autoptr(GPtrArray) taken = words_new();
    char *const *word = *words;

    *pattern = (struct pattern){ condition_new(),
                                 g_array_new(FALSE, FALSE, sizeof(struct expected)), NULL };
    g_array_set_clear_func(pattern->expected, expected_clear);
    for (; *word && strpbrk(*word, "=<>"); word++) {
        if (!read_clause(pattern->condition, *word, error))
            return false;
        words_add(taken, "%s", *word);
    }
    if (!*word)
        return set_error(error, "a status or symptom must follow the clauses");
    if (strstr(*word, "≥") || strstr(*word, "≤") ||
        (word[1] && !strchr(*word, ',') && status_named(*word) == STATUS_PENDING &&
         symptom_kind_named(*word) == MTEST_NO_SYMPTOM && strchr("!=<>\xe2", *word[1])))
        return set_error(error, "write a clause with no blanks, and with >= or <=: bytes>=16384");

    g_auto(GStrv) symptoms = g_strsplit(*word, ",", -1);
    for (char **symptom = symptoms; *symptom; symptom++) {
        if (!read_expected(pattern->expected, *symptom, error))
            return false;
    }
    words_add(taken, "%s", *word);
    pattern->text = words_join(taken, " ");
    *words = word + 1;
    return true;
}

void pattern_clear(struct pattern *pattern)
{
    g_clear_pointer(&pattern->condition, g_ptr_array_unref);
    g_clear_pointer(&pattern->expected, g_array_unref);
    g_free(pattern->text);
}

static enum status status_of(const struct expected *expected)
{
    if (expected->kind == MTEST_NO_SYMPTOM)
        return expected->status;
    if (expected->kind == MTEST_CPU_TOUCH || expected->kind == MTEST_OTHER_CRASH)
        return STATUS_CRASH;
    return expected->kind == MTEST_HANG ? STATUS_TIMEOUT : STATUS_FAIL;
}

bool pattern_expects_status(const struct pattern *pattern, enum status status)
{
    for (guint i = 0; i < pattern->expected->len; i++) {
        if (status_of(&g_array_index(pattern->expected, struct expected, i)) == status)
            return true;
    }
    return false;
}

bool pattern_is_only_statuses(const struct pattern *pattern)
{
    for (guint i = 0; i < pattern->expected->len; i++) {
        if (g_array_index(pattern->expected, struct expected, i).kind != MTEST_NO_SYMPTOM)
            return false;
    }
    return pattern->condition->len == 0;
}

bool pattern_names_symptom(const struct pattern *pattern, enum mtest_symptom kind)
{
    for (guint i = 0; i < pattern->expected->len; i++) {
        if (g_array_index(pattern->expected, struct expected, i).kind == kind)
            return true;
    }
    return false;
}

static bool has_detail(const struct symptom *symptom, const char *glob)
{
    const char *const fields[] = { symptom->error_class, symptom->call, symptom->signal,
                                   symptom->function, symptom->text };

    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++) {
        if (fnmatch(glob, fields[i], 0) == 0)
            return true;
    }
    return false;
}

bool pattern_expects(const struct pattern *pattern, const struct verdict *failure)
{
    for (guint i = 0; i < pattern->expected->len; i++) {
        const struct expected *one = &g_array_index(pattern->expected, struct expected, i);

        if (one->kind == MTEST_NO_SYMPTOM
                ? one->status == failure->status
                : one->kind == failure->symptom.kind &&
                      (!one->detail || has_detail(&failure->symptom, one->detail)))
            return true;
    }
    return false;
}

bool pattern_matches(const struct pattern *pattern, const struct verdict *failure)
{
    return pattern_expects(pattern, failure) && condition_holds_for(pattern->condition, failure);
}

char *clause_word(const struct clause *clause)
{
    g_autoptr(GPtrArray) values = words_new();
    size_t i = 0;

    while (signs[i].relation != clause->relation)
        i++;
    if (clause->relation == AT_LEAST || clause->relation == AT_MOST)
        words_add(values, "%" G_GUINT64_FORMAT, clause->number);
    for (guint v = 0; v < clause->values->len; v++)
        g_ptr_array_add(values, g_strdelimit(g_strdup(clause->values->pdata[v]), ",[\\", '?'));

    g_autofree char *joined = words_join(values, ",");
    return g_strconcat(clause->fact, signs[i].sign, joined, NULL);
}

char *symptom_word(const struct verdict *failure)
{
    const struct symptom *symptom = &failure->symptom;
    const char *detail = symptom->error_class;

    if (symptom->kind == MTEST_NO_SYMPTOM)
        return g_strdup(status_names[failure->status]);
    /* A bare `crash` is the status, which a touch has too. */
    if (symptom->kind == MTEST_OTHER_CRASH)
        detail = *symptom->signal ? symptom->signal : "*";
    return g_strconcat(mtest_symptom_names()[symptom->kind], *detail ? ":" : "", detail, NULL);
}
