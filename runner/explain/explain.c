#include "runner/explain/explain.h"

#include "dtp/content.h"
#include "mtest/protocol.h"
#include "runner/execute.h"
#include "runner/explain/bug_report.h"
#include "runner/explain/conclusion.h"
#include "runner/explain/confirm.h"
#include "runner/explain/narrow.h"
#include "runner/findings/findings.h"
#include "runner/findings/sentence.h"
#include "runner/scratch.h"
#include "runner/text.h"

#include <stdlib.h>
#include <string.h>

#define DEFAULT_SECONDS 600
#define EARLIER_CELLS 30

static bool take_evidence(json_t *cell, void *evidence, GError **error G_GNUC_UNUSED)
{
    evidence_take(evidence, cell);
    return true;
}

static bool take_example(json_t *cell, void *examples, GError **error G_GNUC_UNUSED)
{
    if (json_object_get(examples, text_of(cell, "id")))
        json_object_set(examples, text_of(cell, "id"), cell);
    return true;
}

/* Fills `examples` with their cells, by id. */
static json_t *read_findings(const char *folder, json_t *examples, GError **error)
{
    struct evidence evidence;

    evidence_open(&evidence);

    g_autoptr(json_t) findings =
        journal_read(folder, CELLS_FILE, take_evidence, &evidence, NULL, error)
            ? findings_of(&evidence)
            : NULL;
    evidence_clear(&evidence);
    for (size_t i = 0; i < json_array_size(findings); i++) {
        const json_t *ids = json_object_get(json_array_get(findings, i), "examples");

        for (size_t e = 0; e < json_array_size(ids); e++)
            json_object_set_new(examples, text_at(ids, e), json_null());
    }
    return findings && journal_read(folder, CELLS_FILE, take_example, examples, NULL, error)
               ? g_steal_pointer(&findings)
               : NULL;
}

/* With the key that its own id gave it, so that its data and layouts stay as it changes. */
static json_t *point_of(const struct run *run, const struct cell *cell)
{
    g_autofree char *id = g_strndup(cell->id, strlen(cell->id) - strlen(cell->test->job->suffix));
    g_autofree char *key =
        g_strdup_printf("%" G_GINT64_MODIFIER "x", dtp_mix_text(run->options.seed, id));
    json_t *point = point_parse(id);

    set_text(point, MTEST_KEY_AXIS, key);
    return point;
}

static bool fails_after_earlier_cells(struct lab *lab, const struct cell *cell, const json_t *point)
{
    const GPtrArray *cells = cell->test->cells;
    g_autoptr(json_t) points = json_array();
    guint place = 0;

    g_ptr_array_find((GPtrArray *)cells, cell, &place);
    for (guint i = place - MIN(place, EARLIER_CELLS); i <= place; i++)
        json_array_append_new(points, point_of(lab->run, cells->pdata[i]));
    lab_forget(lab, point);
    lab_run(lab, points);
    return place > 0 && lab_try(lab, point) == FAILS;
}

/* The command that runs one point, with no runner. */
static char *command_for(const struct lab *lab, const json_t *point)
{
    struct run *run = lab->run;
    struct list_line line = *lab->job->line;
    g_autofree char *id = point_id(point), *scratch = g_steal_pointer(&run->launcher.scratch);

    line.ranks = point_number(point, "np");

    struct command command = launcher_command(&run->launcher, &line, lab->job->profile, NULL);
    words_add(command.words, "-gpu=%s", run->platform.gpu);
    words_add(command.words, "-cell=%s", id);

    char *text = command_text(&command);
    command_clear(&command);
    run->launcher.scratch = g_steal_pointer(&scratch);
    return text;
}

static void study(struct lab *lab, const json_t *example, json_t *finding, const char *folder,
                  json_t *facts)
{
    g_autoptr(json_t) simplest = narrow_down(lab, example, finding);
    g_autofree char *id = point_id(simplest), *command = command_for(lab, simplest);

    sentence_write(finding);
    set_text(finding, "simplest", id);
    set_text(facts, "command", command);
    json_object_set(facts, "cell", (json_t *)lab_verdict(lab, simplest));

    g_autofree char *problem = run_goes_on(lab->run)
                                   ? confirm_reproducer(lab, simplest, folder, facts)
                                   : g_strdup("the run was stopped");
    set_text(finding, "no_repro", problem);
}

/* Tries the examples until one fails alone. Returns what became of them. */
static const char *experiment(struct run *run, json_t *finding, gint64 deadline, const char *folder,
                              json_t *facts)
{
    const json_t *examples = json_object_get(finding, "examples");
    const char *repeats = "untried";

    for (size_t i = 0; i < json_array_size(examples) && strcmp(repeats, "alone") != 0; i++) {
        const struct cell *cell = g_hash_table_lookup(run->plan.cells, text_at(examples, i));
        struct lab lab;

        if (!cell || !cell->test->job->is_matrix)
            continue;
        lab_open(&lab, run, cell->test->job, finding, deadline);

        g_autoptr(json_t) point = point_of(run, cell);
        if (lab_has_time(&lab) && lab_learn_axes(&lab, point) && lab_try(&lab, point) == FAILS) {
            repeats = "alone";
            study(&lab, point, finding, folder, facts);
        } else if (lab_verdict(&lab, point) && strcmp(repeats, "after_earlier_cells") != 0) {
            repeats = fails_after_earlier_cells(&lab, cell, point) ? "after_earlier_cells" : "no";
        }
        add_to_count(finding, "experiments", lab.experiments);
        lab_clear(&lab);
    }
    return repeats;
}

static void explain_finding(struct run *run, json_t *finding, size_t number, const json_t *examples,
                            gint64 deadline)
{
    json_t *first = json_object_get(examples, text_at(json_object_get(finding, "examples"), 0));
    g_autoptr(json_t) facts =
        json_pack("{sO ss}", "cell", first, "command", text_of(first, "rerun"));
    g_autofree char *name = g_strdup_printf("findings/%02zu", number);
    g_autofree char *results = realpath(run->results.folder, NULL);
    g_autofree char *folder = g_build_filename(results, name, NULL),
                    *path = g_build_filename(folder, "report.md", NULL);

    if (g_mkdir_with_parents(folder, 0777) != 0) {
        cannot_write(folder, &run->error);
        return;
    }

    const char *repeats = experiment(run, finding, deadline, folder, facts);
    set_text(finding, "repeats", repeats);
    if (strcmp(repeats, "no") == 0)
        set_text(finding, "caveat", "it did not happen again");
    else if (strcmp(repeats, "after_earlier_cells") == 0)
        set_text(finding, "caveat", "it needs the cells that ran before it");
    else if (strcmp(repeats, "untried") == 0 && g_get_monotonic_time() >= deadline)
        set_text(finding, "caveat", NOT_NARROWED);
    sentence_write(finding);
    if (json_object_get(facts, "run"))
        json_object_set_new(finding, "repro", json_sprintf("%s/repro.c", name));

    g_autoptr(GString) report = bug_report(run->results.run, finding, facts);
    if (!run->error && save_text(path, report, &run->error))
        json_object_set_new(finding, "report", json_sprintf("%s/report.md", name));
}

static void explain_findings(struct run *run, json_t *findings, const json_t *examples)
{
    const gint64 end =
        run->deadline ? run->deadline : run->started + (gint64)DEFAULT_SECONDS * G_USEC_PER_SEC;
    const size_t count = json_array_size(findings);

    for (size_t i = 0; i < count && run_goes_on(run); i++) {
        json_t *finding = json_array_get(findings, i);
        const gint64 now = g_get_monotonic_time();

        print_text("Finding %zu of %zu: %s", i + 1, count, text_of(finding, "summary"));
        /* Most need less than their share, and the largest come first, so each may take more. */
        explain_finding(run, finding, i + 1, examples,
                        now + 2 * (end - now) / (gint64)MIN(count - i + 1, 8));
        print_text("  %" G_GUINT64_FORMAT " experiments in %.0f s; %s",
                   number_of(finding, "experiments"),
                   (double)(g_get_monotonic_time() - now) / G_USEC_PER_SEC,
                   *text_of(finding, "repro") ? "the reproducer fails too" : "no reproducer");
    }
}

static bool prepare_experiments(struct run *run)
{
    g_autofree char *path =
        g_build_filename(run->results.folder, "findings", "experiments.jsonl", NULL);
    g_autofree char *folder = g_path_get_dirname(path);

    if (!execute_plan(run) || !execute_probe(run) || !execute_check_platform(run))
        return false;
    if (g_file_test(folder, G_FILE_TEST_IS_DIR))
        scratch_folder_remove(folder);
    run->aside = g_mkdir_with_parents(folder, 0777) == 0 ? fopen(path, "we") : NULL;
    if (!run->aside)
        return cannot_write(path, &run->error);
    run->progress.interval = G_MAXINT64;
    run->launcher.scratch = scratch_folder_make(run->results.folder, &run->error);
    return run->launcher.scratch != NULL;
}

bool explain_run(struct run *run)
{
    g_autoptr(json_t) examples = json_object();
    g_autoptr(json_t) findings = read_findings(run->results.folder, examples, &run->error);
    g_autofree char *path = g_build_filename(run->results.folder, FINDINGS_FILE, NULL);

    if (findings && json_array_size(findings) == 0)
        print_text("There is no new failure to explain.");
    else if (findings && prepare_experiments(run))
        explain_findings(run, findings, examples);
    if (run->launcher.scratch)
        scratch_folder_remove(run->launcher.scratch);
    if (run->aside && fclose(g_steal_pointer(&run->aside)) != 0 && !run->error)
        cannot_write(run->results.folder, &run->error);
    return !run->error && value_save(findings, path, &run->error) &&
           results_mark_explained(&run->results, &run->error);
}
