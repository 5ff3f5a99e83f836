#include "selftest/faults/planting.h"

#include "runner/base/text.h"
#include "runner/cell/calls.h"
#include "runner/cli/known_choice.h"
#include "runner/supervise/supervisor.h"

#include <string.h>

#define INJECTOR_BROKE "fault injector: "
#define SAMPLE_ONE_IN 12

/* The last rank is the faulty one, except under ON_RANK_0. That serves a special value whose few
 * cells give the last rank no result, as a gather's may. */
enum share { EVERY_CELL, THE_SAMPLE, THE_REST, ON_RANK_0 };

/* One fault in one job. */
struct planting {
    GHashTable *verdicts; /* by id */
    GHashTable *injected; /* ids */
};

static bool keep_verdict(const struct verdict *verdict, void *data, GError **error G_GNUC_UNUSED)
{
    const struct planting *planting = data;
    struct verdict *earlier =
        verdict->near ? g_hash_table_lookup(planting->verdicts, verdict->near) : NULL;

    /* A late write may show only once its cell has passed. */
    if (earlier && verdict->status == STATUS_FAIL)
        earlier->status = STATUS_FAIL;
    if (!verdict->near)
        g_hash_table_insert(planting->verdicts, g_strdup(verdict->id->text), verdict_copy(verdict));
    return true;
}

static char *check_log(const char *name G_GNUC_UNUSED, const char *text, void *data G_GNUC_UNUSED,
                       GError **error)
{
    if (!strstr(text, INJECTOR_BROKE))
        return g_strdup("");
    set_error(error, "%s", text);
    return NULL;
}

static bool note_injection(const char *line, const char *place G_GNUC_UNUSED, void *injected,
                           GError **error G_GNUC_UNUSED)
{
    g_hash_table_add(injected, g_strdup(strrchr(line, '\t') + 1));
    return true;
}

/* "/AXIS=VALUE" if the fault is for the cells of a special value, or else null. */
static const char *special_of(const char *fault)
{
    return strchr(fault, '/');
}

/* `fault` is NAME, NAME@ROUND, NAME#NTH or NAME/AXIS=VALUE; or "" for none. */
static void set_variables(const struct job *job, const char *fault, enum share share,
                          const char *log)
{
    const struct test *first = job->tests->pdata[0];
    const char *round = strchr(fault, '@'), *nth = strchr(fault, '#');
    g_autofree char *name = g_strndup(fault, strcspn(fault, "@#/"));
    g_autofree char *rank = g_strdup_printf("%u", share == ON_RANK_0 ? 0 : job->ranks - 1);

    g_setenv("MEMTRIX_FAULT", name, TRUE);
    g_setenv("MEMTRIX_FAULT_ROUND", round ? round + 1 : "0", TRUE);
    g_setenv("MEMTRIX_FAULT_NTH", nth ? nth + 1 : "0", TRUE);
    g_setenv("MEMTRIX_FAULT_CALL", call_of(first->name).family == NO_CALL ? "*" : "tested", TRUE);
    g_setenv("MEMTRIX_FAULT_SPECIAL", special_of(fault) ? special_of(fault) + 1 : "", TRUE);
    g_setenv("MEMTRIX_FAULT_RANK", rank, TRUE);
    g_setenv("MEMTRIX_FAULT_LOG", log, TRUE);
}

/* Other faults assume an ordinary call, such as one whose unused buffer is there. */
static bool is_meant_for(const struct cell *cell, const char *fault)
{
    g_autofree struct cell_id *id = id_parse(cell->id);

    if (!special_of(fault))
        return !id_is_special(id);

    g_auto(GStrv) wanted = g_strsplit(special_of(fault) + 1, "=", 2);
    return id_is(id, wanted[0], wanted[1]);
}

static bool is_in_share(const struct cell *cell, const struct trial *trial, enum share share)
{
    /* By the fault too, so that few cells are left out of every sample. */
    const guint32 mixed = (g_str_hash(cell->id) ^ g_str_hash(trial->fault)) * 2654435761U;
    const bool is_sampled = mixed < G_MAXUINT32 / SAMPLE_ONE_IN;

    if (share == ON_RANK_0)
        return trial->caught == 0;
    if (share == THE_REST)
        return !is_sampled && trial->caught == 0;
    return share == EVERY_CELL || is_sampled;
}

static void choose_cells(const struct proof *proof, const struct job *job, const char *fault,
                         enum share share, struct plan *plan)
{
    struct job *copy = plan_add_job(plan, job);

    for (guint t = 0; t < job->tests->len; t++) {
        const struct test *test = job->tests->pdata[t];

        if (test->cells->len == 0)
            continue;

        const struct trial *trial = proof_trial(proof_test(proof, test->name), fault);
        for (guint i = 0; i < test->cells->len; i++) {
            const struct cell *cell = test->cells->pdata[i];

            if (!*fault || (trial && g_hash_table_contains(proof->sound, cell->id) &&
                            is_meant_for(cell, fault) && is_in_share(cell, trial, share)))
                plan_add_cell(plan, copy, cell->id, cell->index, cell->bytes);
        }
    }
}

static bool plant(struct proof *proof, const struct job *job, const char *fault, enum share share,
                  struct site *site, struct recognition *recognition, GError **error)
{
    g_autoptr(GHashTable) injected = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) verdicts =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, verdict_free);
    g_autofree char *log = g_build_filename(site->scratch, "injected", NULL);
    g_auto(Plan) plan = plan_new();
    g_autoptr(Known) known = known_read(KNOWN_AUTO, NULL);
    struct planting planting = { verdicts, injected };
    const struct assignment assignment = { .site = site,
                                           .plan = &plan,
                                           .sink = { keep_verdict, check_log, NULL, &planting },
                                           .known = known,
                                           .recognition = recognition };

    choose_cells(proof, job, fault, share, &plan);
    set_variables(job, fault, share, log);
    if (!g_file_set_contents(log, "", 0, error))
        return false;
    if (supervise(assignment, error) != NOT_STOPPED)
        return !*error && set_error(error, "stopped");
    if (!read_lines(log, note_injection, injected, error))
        return false;

    g_autoptr(GList) all = g_hash_table_get_values(verdicts);
    for (const GList *each = all; each; each = each->next) {
        const struct verdict *verdict = each->data;

        if (*fault)
            proof_take_faulty(proof, fault, verdict,
                              g_hash_table_contains(injected, verdict->id->text));
        else
            proof_take_clean(proof, verdict);
    }
    return true;
}

static GPtrArray *faults_of(const struct proof *proof, const struct job *job)
{
    GPtrArray *faults = words_new();

    for (guint t = 0; t < job->tests->len; t++) {
        const struct test *test = job->tests->pdata[t];

        if (test->cells->len == 0)
            continue;

        const GPtrArray *trials = proof_test(proof, test->name)->trials;
        words_add_once(faults, "");
        for (guint i = 0; i < trials->len; i++)
            words_add_once(faults, ((struct trial *)trials->pdata[i])->fault);
    }
    return faults;
}

bool plant_faults(struct proof *proof, enum coverage coverage, struct plan *plan, struct site *site,
                  struct recognition *recognition, GError **error)
{
    for (guint j = 0; j < plan->jobs->len; j++) {
        const struct job *job = plan->jobs->pdata[j];
        const gint64 started = g_get_monotonic_time();
        g_autoptr(GPtrArray) faults = faults_of(proof, job);

        for (guint i = 0; i < faults->len; i++) {
            const char *fault = faults->pdata[i];
            const enum share share =
                coverage == COVER_SAMPLE && *fault && !special_of(fault) ? THE_SAMPLE : EVERY_CELL;

            if (!plant(proof, job, fault, share, site, recognition, error) ||
                (share == THE_SAMPLE &&
                 !plant(proof, job, fault, THE_REST, site, recognition, error)) ||
                (special_of(fault) &&
                 !plant(proof, job, fault, ON_RANK_0, site, recognition, error)))
                return false;
        }
        if (faults->len > 0)
            print_text("%s on %u ranks took %.0f s.", job->line->program, job->ranks,
                       (double)(g_get_monotonic_time() - started) / G_USEC_PER_SEC);
    }
    /* The next probe runs under the injector too. */
    g_unsetenv("MEMTRIX_FAULT");
    g_unsetenv("MEMTRIX_FAULT_LOG");
    return true;
}
