#include "runner/report/rehearing.h"

#include "runner/store/traces.h"

void rehearing_open(struct rehearing *rehearing, const struct known *known,
                    const struct run_info *run, const GPtrArray *traces)
{
    *rehearing =
        (struct rehearing){ known, run, traces,
                            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL), NULL };
}

static const struct rule *rule_for_blocked(const struct rehearing *rehearing,
                                           const struct verdict *cell)
{
    const struct rule *rule = g_hash_table_lookup(rehearing->rules, cell->blocked_by);
    g_autofree struct cell_id *cause = id_parse(cell->blocked_by);

    /* What excuses a program's start is about all of its cells. */
    return rule && (id_has(cause, PHASE_AXIS) || rule_covers(rule, cell)) ? rule : NULL;
}

static const struct rule *rule_for(const struct rehearing *rehearing, const struct verdict *failure)
{
    if (failure->blocked_by)
        return rule_for_blocked(rehearing, failure);

    const struct rule *rule = known_rule(rehearing->known, failure);
    if (rule || !failure->near || id_is(failure->id, PHASE_AXIS, "start") ||
        failure->status == STATUS_TIMEOUT)
        return rule;

    g_autofree struct cell_id *near = id_parse(failure->near);
    struct verdict as_near = *failure;
    as_near.id = near;
    return known_rule(rehearing->known, &as_near);
}

struct verdict rehearing_judge(struct rehearing *rehearing, const struct verdict *stored)
{
    struct verdict verdict = *stored;

    if (!status_is_failure(stored->status))
        return verdict;

    const struct stored_line *line = stored_line_find(rehearing->run->lines, stored->line);
    const struct rule *rule = rule_for(rehearing, stored);
    if (rule)
        g_hash_table_insert(rehearing->rules, g_strdup(stored->id->text), (void *)rule);
    g_free(rehearing->reason);
    rehearing->reason = traces_describe(rehearing->traces, stored->bug);
    if (line && line->xfail)
        verdict.known_reason = line->xfail;
    else if (stored->bug && rehearing->known->takes_bugs)
        verdict.known_reason = rehearing->reason;
    else
        verdict.known_reason = rule ? rule->reason : NULL;
    return verdict;
}

void rehearing_clear(struct rehearing *rehearing)
{
    g_hash_table_unref(rehearing->rules);
    g_free(rehearing->reason);
}
