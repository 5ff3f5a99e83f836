#include "runner/explain/explain.h"

#include "runner/base/text.h"
#include "runner/explain/study.h"
#include "runner/findings/grouping.h"
#include "runner/run/execute.h"
#include "runner/run/selection.h"
#include "runner/run/vary.h"
#include "runner/store/traces.h"
#include "runner/supervise/probe.h"
#include "runner/supervise/scratch.h"

#define DEFAULT_SECONDS 600
#define REGROUPING_PART 8
#define INFO_SECONDS 30
/* Enough to see an example fail, and to try its reproducer. */
#define RESERVED_SECONDS 8
/* For the other cells of each finding whose example gives no reproducer; this part of the time at
 * most. */
#define SECOND_TRY_SECONDS 12
#define SECOND_TRIES_PART 3

struct inquiry {
    const struct results *results;
    struct evidence evidence;
    GPtrArray *findings;
    GHashTable *examples; /* the verdicts of the cells to study, by id */
    struct plan plan;
};

static bool take_example(const struct verdict *verdict, void *examples,
                         GError **error G_GNUC_UNUSED)
{
    if (g_hash_table_contains(examples, verdict->id->text))
        g_hash_table_insert(examples, g_strdup(verdict->id->text), verdict_copy(verdict));
    return true;
}

/* Fills `ids` with those of the cells to study. */
static bool read_findings(struct inquiry *inquiry, GPtrArray *ids, GError **error)
{
    const char *folder = inquiry->results->folder;
    g_autoptr(GPtrArray) traces = traces_load(folder, NULL);

    if (!evidence_load_variations(&inquiry->evidence, folder, error))
        return false;
    array_free(inquiry->findings);
    inquiry->findings = findings_of(&inquiry->evidence, traces);
    for (guint i = 0; i < inquiry->findings->len; i++)
        study_cells(inquiry->findings->pdata[i], ids);
    for (guint i = 0; i < ids->len; i++)
        g_hash_table_insert(inquiry->examples, g_strdup(ids->pdata[i]), NULL);
    return journal_read(folder, CELLS_FILE, take_example, inquiry->examples, NULL, error);
}

/* What the launcher says of itself has the options that its MPI was configured with, except in
 * Open MPI. */
static char *ask_configuration(const struct launcher *launcher)
{
    if (!launcher->words)
        return NULL;

    g_autofree char *folder = g_path_get_dirname(launcher->words[0]);
    g_auto(Command) command = command_new(NULL, NULL);
    g_auto(Transcript) output = transcript_new();
    struct ending ending;

    if (launcher->family->dialect == OPEN_MPI_DIALECT)
        words_add(command.words, "%s/ompi_info", folder);
    else
        words_add_all(command.words, (char *[]){ launcher->words[0], "--version", NULL });
    if (!transcript_capture(&output, &command, INFO_SECONDS, NO_NEWS, &ending, NULL) ||
        !ending_is_clean(&ending))
        return NULL;

    g_autofree char *all = transcript_text(&output);
    g_autoptr(GRegex) components =
        g_regex_new("^ *MCA .*\\n", G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    return g_regex_replace_literal(components, all, -1, 0, "", 0, NULL);
}

static gint64 end_of(const struct options *options)
{
    return options->deadline ? options->deadline
                             : options->started + (gint64)DEFAULT_SECONDS * G_USEC_PER_SEC;
}

/* Most need less than their share, and the worst come first, so each may take more. But each of the
 * others keeps enough for a reproducer. */
static gint64 share_of(gint64 left, guint findings)
{
    const gint64 unreserved = left - (gint64)(findings - 1) * RESERVED_SECONDS * G_USEC_PER_SEC;

    return MAX(left / findings, MIN(2 * left / MIN(findings + 1, 8), unreserved));
}

static gint64 reserve_for(const GPtrArray *studies, gint64 whole)
{
    gint64 wanting = 1; /* the next one may be */

    for (guint i = 0; i < studies->len; i++)
        wanting += study_has_another(studies->pdata[i]);
    return MIN(wanting * SECOND_TRY_SECONDS * G_USEC_PER_SEC, whole / SECOND_TRIES_PART);
}

/* In turns, so that a finding which gives none does not take the others' time. `studies` begins
 * with finding number `first` + 1. */
static void try_other_cells(struct trials *trials, const GPtrArray *studies,
                            const GPtrArray *findings, guint first)
{
    const gint64 end = end_of(trials->site->options);

    for (bool has_tried = true; has_tried;) {
        has_tried = false;
        for (guint i = 0; i < studies->len; i++) {
            if (!study_has_another(studies->pdata[i]) || trials_are_stopped(trials) ||
                g_get_monotonic_time() >= end)
                continue;
            trials->deadline = end;
            study_another(studies->pdata[i]);
            has_tried = true;
            if (((struct finding *)findings->pdata[first + i])->repro)
                print_text("Finding %u: a later try gave a reproducer that fails too",
                           first + i + 1);
        }
    }
}

static void explain_findings(const struct grounds *grounds, const GPtrArray *findings,
                             const struct options *options)
{
    const guint first = options->finding ? options->finding - 1 : 0;
    const guint last = options->finding ? options->finding : findings->len;
    const gint64 end = end_of(options), whole = end - g_get_monotonic_time();
    g_autoptr(GPtrArray) studies = g_ptr_array_new_with_free_func(study_free);

    for (guint i = first; i < last && !trials_are_stopped(grounds->trials); i++) {
        struct finding *finding = findings->pdata[i];
        const gint64 now = g_get_monotonic_time();
        struct study *study = study_new(grounds, finding, i + 1);

        print_text("Finding %u of %u: %s", i + 1, findings->len, finding->summary);
        grounds->trials->deadline =
            now + share_of(end - reserve_for(studies, whole) - now, last - i);
        g_ptr_array_add(studies, study);
        study_example(study);
        print_text("  %u experiments in %.0f s; %s", finding->experiments,
                   (double)(g_get_monotonic_time() - now) / G_USEC_PER_SEC,
                   finding->repro ? "the reproducer fails too" : "no reproducer");
    }
    try_other_cells(grounds->trials, studies, findings, first);
}

/* With one finding asked for, the numbers must stay as the user has seen them. */
static bool regroup(struct inquiry *inquiry, struct site *site, GError **error)
{
    const gint64 now = g_get_monotonic_time();
    const gint64 deadline = now + (end_of(site->options) - now) / REGROUPING_PART;
    g_autoptr(GPtrArray) ids = words_new();

    return site->options->finding ||
           (vary_failures(&inquiry->plan, site, inquiry->results->folder, deadline, error) &&
            read_findings(inquiry, ids, error));
}

/* What an earlier -explain learnt of the findings that are not asked for now. */
static bool keep_others(struct inquiry *inquiry, guint64 asked, GError **error)
{
    g_autoptr(GPtrArray) earlier = findings_load(inquiry->results->folder, error);

    for (guint i = 0; earlier && i < MIN(earlier->len, inquiry->findings->len); i++) {
        struct finding *old = earlier->pdata[i], *finding = inquiry->findings->pdata[i];

        if (i + 1 != asked && words_equal(old->examples, finding->examples))
            finding->stored = g_steal_pointer(&old->stored);
    }
    return earlier != NULL;
}

static bool run_experiments(struct inquiry *inquiry, const struct options *options,
                            const struct suite *suite, GError **error)
{
    const struct results *results = inquiry->results;
    g_autofree char *folder = g_build_filename(results->folder, "findings", NULL);
    g_autofree char *path = g_build_filename(folder, "experiments.jsonl", NULL);
    g_autofree char *outdated = options->finding
                                    ? g_strdup_printf("%s/%02u", folder, (guint)options->finding)
                                    : g_strdup(folder);
    g_auto(Site) site = { 0 };

    if (!site_open(&site, options, suite, error) || !probe_site(&site, &inquiry->plan, error) ||
        !check_same_platform(&site, &results->run, error) ||
        !probe_scratch(&site, &inquiry->plan, results->folder, error) ||
        !regroup(inquiry, &site, error))
        return false;
    if (g_file_test(outdated, G_FILE_TEST_IS_DIR))
        scratch_folder_remove(outdated);

    FILE *journal = g_mkdir_with_parents(folder, 0777) == 0 ? fopen(path, "ae") : NULL;
    if (!journal)
        return cannot_write(path, error);

    struct trials trials = { .site = &site, .journal = journal };
    g_autofree char *configuration = ask_configuration(&site.launcher);
    explain_findings(&(struct grounds){ results, &inquiry->evidence, &inquiry->plan,
                                        inquiry->examples, configuration, &trials },
                     inquiry->findings, options);
    *error = trials.error;
    return (fclose(journal) == 0 || cannot_write(path, *error ? NULL : error)) && !*error;
}

bool explain(struct results *results, const struct options *options, const struct suite *suite,
             GError **error)
{
    g_autoptr(GHashTable) examples =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, verdict_free);
    g_autoptr(GPtrArray) ids = words_new();
    struct inquiry inquiry = { .results = results, .examples = examples };
    bool ok = evidence_load(&inquiry.evidence, results->folder, false, error) &&
              read_findings(&inquiry, ids, error);

    if (ok && options->finding > inquiry.findings->len)
        ok = set_error(error, "-finding: that run has only %u", inquiry.findings->len);
    if (ok && options->finding && results->run.explained)
        ok = keep_others(&inquiry, options->finding, error);
    if (ok && ids->len == 0)
        print_text("There is no new failure to explain.");
    else
        ok = ok && select_cells(&inquiry.plan, ids, options, suite, error) &&
             run_experiments(&inquiry, options, suite, error);
    results->run.explained = true;
    ok = ok && findings_save(inquiry.findings, results->folder, error) &&
         run_info_save(&results->run, results->folder, error);
    plan_clear(&inquiry.plan);
    array_free(inquiry.findings);
    evidence_clear(&inquiry.evidence);
    return ok;
}
