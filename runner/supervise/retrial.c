#include "runner/supervise/retrial.h"

struct kept {
    struct retrial retrial;
    struct verdict *first;
};

static void kept_free(void *data)
{
    verdict_free(((struct kept *)data)->first);
    g_free(data);
}

GPtrArray *retrials_new(void)
{
    return g_ptr_array_new_with_free_func(kept_free);
}

void retrials_add(GPtrArray *retrials, struct retrial retrial, const struct verdict *first)
{
    struct kept *kept = g_new(struct kept, 1);

    *kept = (struct kept){ retrial, verdict_copy(first) };
    g_ptr_array_add(retrials, kept);
}

static void blame_bug(struct ledger *ledger, struct retrial retrial, struct verdict verdict)
{
    g_autofree char *message = g_strdup_printf("%s failed, and then passed in a new launch: %s",
                                               retrial.cell->id, verdict.message);

    verdict.message = message;
    ledger_record_stray(ledger, (struct stray){ "between", retrial.cell, false, retrial.bug },
                        verdict);
}

void retrials_close(const GPtrArray *retrials, struct ledger *ledger)
{
    for (guint i = 0; i < retrials->len; i++) {
        const struct kept *kept = retrials->pdata[i];
        const struct retrial retrial = kept->retrial;

        if (retrial.suspect && status_is_failure(retrial.suspect->status))
            continue;
        if (retrial.cell->status == STATUS_PENDING && ledger->stopped != NOT_STOPPED)
            ledger_record(ledger, retrial.cell, *kept->first);
        else if (retrial.cell->status == STATUS_PASS || retrial.cell->status == STATUS_SKIP)
            blame_bug(ledger, retrial, *kept->first);
    }
}
