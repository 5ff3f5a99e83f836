#include "runner/known/condition.h"

#include "runner/base/text.h"

#include <string.h>

static void clause_free(void *data)
{
    struct clause *clause = data;

    g_free(clause->fact);
    g_ptr_array_unref(clause->values);
    g_free(clause);
}

GPtrArray *condition_new(void)
{
    return g_ptr_array_new_with_free_func(clause_free);
}

static struct clause *add_clause(GPtrArray *condition, const char *fact, enum relation relation,
                                 guint64 number)
{
    struct clause *clause = g_new(struct clause, 1);

    *clause = (struct clause){ g_strdup(fact), relation, words_new(), number };
    g_ptr_array_add(condition, clause);
    return clause;
}

GPtrArray *condition_add(GPtrArray *condition, const char *fact)
{
    return add_clause(condition, fact, IS_ONE_OF, 0)->values;
}

void condition_add_least(GPtrArray *condition, const char *fact, guint64 number)
{
    add_clause(condition, fact, AT_LEAST, number);
}

void condition_add_copy(GPtrArray *condition, const struct clause *clause)
{
    words_extend(add_clause(condition, clause->fact, clause->relation, clause->number)->values,
                 clause->values);
}

const struct clause *condition_clause(const GPtrArray *condition, const char *fact)
{
    for (guint i = 0; i < condition->len; i++) {
        if (strcmp(((struct clause *)condition->pdata[i])->fact, fact) == 0)
            return condition->pdata[i];
    }
    return NULL;
}

bool conditions_are_equal(const GPtrArray *one, const GPtrArray *other)
{
    for (guint i = 0; i < MIN(one->len, other->len); i++) {
        const struct clause *a = one->pdata[i], *b = other->pdata[i];

        if (strcmp(a->fact, b->fact) != 0 || a->relation != b->relation || a->number != b->number ||
            !words_equal(a->values, b->values))
            return false;
    }
    return one->len == other->len;
}

static bool has_value(const struct clause *clause, const struct cell_id *id)
{
    const char *even = id_value(id, "even"), *odd = id_value(id, "odd");

    if (strcmp(clause->fact, FACT_MEMORY) == 0)
        return words_have(clause->values, even) || words_have(clause->values, odd) ||
               words_have(clause->values, id_value(id, "result"));
    if (strcmp(clause->fact, FACT_PAIR) != 0)
        return words_have(clause->values,
                          id_has(id, clause->fact) ? id_value(id, clause->fact) : DEFAULT_VALUE);

    g_autofree char *pair = g_strjoin("/", even, odd, NULL);
    return words_have(clause->values, pair);
}

bool clause_holds(const struct clause *clause, const struct cell_id *id)
{
    if (clause->relation == IS_ONE_OF)
        return has_value(clause, id);
    return (strcmp(clause->fact, FACT_BYTES) == 0 ? id_bytes(id) : id_number(id, clause->fact)) >=
           clause->number;
}

bool condition_holds(const GPtrArray *condition, const struct cell_id *id)
{
    for (guint i = 0; i < condition->len; i++) {
        if (!clause_holds(condition->pdata[i], id))
            return false;
    }
    return true;
}
