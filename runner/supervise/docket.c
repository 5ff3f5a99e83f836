#include "runner/supervise/docket.h"

struct waiting {
    struct cell *cell;
    struct verdict *verdict;
    bool is_late;
    guint damaging; /* so many of those bugs came before the cell */
    const struct cell *toucher;
};

static void waiting_free(void *data)
{
    verdict_free(((struct waiting *)data)->verdict);
    g_free(data);
}

struct docket docket_new(struct ledger *ledger, const struct job *job, GPtrArray *retrials)
{
    return (struct docket){ ledger,
                            job,
                            retrials,
                            g_ptr_array_new_with_free_func(waiting_free),
                            g_hash_table_new(NULL, NULL),
                            g_ptr_array_new(),
                            g_hash_table_new(NULL, NULL),
                            .toucher = NULL };
}

void docket_clear(struct docket *docket)
{
    g_ptr_array_unref(docket->waiting);
    g_hash_table_unref(docket->by_cell);
    g_ptr_array_unref(docket->damaging);
    g_hash_table_unref(docket->doubted);
    g_free(docket->log);
}

static struct verdict *keep(struct docket *docket, struct cell *cell, const struct verdict *verdict,
                            bool is_late)
{
    struct waiting *waiting = g_new(struct waiting, 1);

    *waiting = (struct waiting){ cell, verdict_copy(verdict), is_late, docket->damaging->len,
                                 docket->toucher };
    g_ptr_array_add(docket->waiting, waiting);
    return waiting->verdict;
}

static void record_now(struct docket *docket, struct cell *cell, struct verdict verdict)
{
    if (status_is_failure(verdict.status) && !verdict.log) {
        if (!docket->log)
            docket->log = ledger_open_log(docket->ledger);
        verdict.log = docket->log;
    }
    ledger_record(docket->ledger, cell, verdict);
}

void docket_add(struct docket *docket, struct cell *cell, struct verdict verdict)
{
    const bool is_doubtful = status_is_failure(verdict.status) && docket->damaging->len > 0;

    if (verdict.status == STATUS_CRASH || is_doubtful ||
        ledger_needs_trace(docket->ledger, cell, verdict))
        g_hash_table_insert(docket->by_cell, cell, keep(docket, cell, &verdict, false));
    else
        record_now(docket, cell, verdict);
    if (verdict.symptom.kind == MTEST_CPU_TOUCH)
        docket->toucher = cell;
    if (cell->runs_last && verdict.status != STATUS_SKIP) {
        g_autofree struct cell_id *id = id_parse(cell->id);

        verdict.id = id;
        recognition_add_damage(docket->ledger->work.recognition, &verdict, docket->damaging);
    }
}

void docket_add_late(struct docket *docket, struct cell *cell, struct verdict verdict)
{
    keep(docket, cell, &verdict, true);
}

struct verdict *docket_find(const struct docket *docket, const struct cell *cell)
{
    return g_hash_table_lookup(docket->by_cell, cell);
}

static const struct bug *damage_among(const struct docket *docket, guint count)
{
    struct ledger *ledger = docket->ledger;

    for (guint i = 0; i < count; i++) {
        if (bug_is_present(ledger->work.recognition, docket->damaging->pdata[i], docket->job,
                           &ledger->error))
            return docket->damaging->pdata[i];
    }
    return NULL;
}

const struct bug *docket_damage(const struct docket *docket)
{
    return damage_among(docket, docket->damaging->len);
}

/* A doubted cell is the first of its next launch, or behind others of which the first is. */
static void settle_one(struct docket *docket, const struct waiting *waiting, struct verdict verdict)
{
    struct ledger *ledger = docket->ledger;
    struct cell *cell = waiting->cell;

    if (waiting->is_late) {
        ledger_record_stray(ledger, (struct stray){ "between", cell, true, NULL }, verdict);
        return;
    }

    /* On hardware the process would have died at the touch, and not gone on to do more harm. */
    const bool follows_touch = waiting->toucher && verdict.symptom.kind == MTEST_OTHER_CRASH;
    const bool is_doubtful =
        (waiting->damaging > 0 || follows_touch) && !ledger_can_explain(ledger, cell, verdict);
    const struct bug *damage = is_doubtful ? damage_among(docket, waiting->damaging) : NULL;

    if (is_doubtful && follows_touch && !damage)
        damage = ledger_bug_of(ledger, waiting->toucher);
    if (damage || (is_doubtful && follows_touch)) {
        g_hash_table_add(docket->doubted, cell);
        retrials_add(docket->retrials, (struct retrial){ cell, damage, NULL }, &verdict);
    } else if (cell->status == STATUS_PENDING) {
        ledger_record(ledger, cell, verdict);
    }
}

void docket_settle(struct docket *docket, const char *log)
{
    for (guint i = 0; i < docket->waiting->len; i++) {
        const struct waiting *waiting = docket->waiting->pdata[i];
        struct verdict verdict = *waiting->verdict;

        verdict.log = log;
        settle_one(docket, waiting, verdict);
    }
    g_hash_table_remove_all(docket->by_cell);
    g_ptr_array_set_size(docket->waiting, 0);
}
