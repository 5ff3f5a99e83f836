#include "runner/explain/study.h"

#include "runner/base/text.h"
#include "runner/cell/calls.h"
#include "runner/explain/conclusion.h"
#include "runner/explain/confirm.h"
#include "runner/explain/narrow.h"
#include "runner/findings/sentence.h"
#include "runner/repro/source.h"
#include "runner/run/vary.h"

#include <stdlib.h>

#define EARLIER_CELLS 30
#define OTHER_CELLS 12
/* To find simpler datatypes for one of those. */
#define LAYOUT_SECONDS 3

struct study {
    const struct grounds *grounds;
    struct finding *finding;
    char *name, *folder; /* from the results folder, and in full */
    struct exhibits exhibits;
    GPtrArray *others; /* ids that are still to try */
};

/* With the key that its own id gave it, so that its data and layouts stay as it changes. */
static const struct cell_id *point_of(const struct trials *trials, struct lab *lab,
                                      const struct cell *cell)
{
    g_autofree char *id = job_own_id(trials->job, cell->id);
    g_autofree char *key = key_of_cell(trials->site, cell);
    const struct cell_id *point = lab_point(lab, id);

    return id_has(point, MTEST_KEY_AXIS) ? point : lab_vary(lab, point, MTEST_KEY_AXIS, key);
}

static bool fails_after_earlier_cells(const struct trials *trials, struct lab *lab,
                                      const struct cell *cell)
{
    const struct cell_id *point = point_of(trials, lab, cell);
    GPtrArray *cells = cell->test->cells;
    g_autoptr(GPtrArray) points = g_ptr_array_new();
    guint place = 0;

    g_ptr_array_find(cells, cell, &place);
    for (guint i = place - MIN(place, EARLIER_CELLS); i <= place; i++)
        g_ptr_array_add(points, (void *)point_of(trials, lab, cells->pdata[i]));
    lab_forget(lab, point);
    lab_run(lab, points);
    return place > 0 && lab_try(lab, point) == FAILS;
}

/* For another machine, so with no path of this one. */
static char *command_for(const struct run_info *run, const struct verdict *cell)
{
    g_autofree char *only = g_strconcat("-only=", cell->id->text, NULL);
    GString *command = g_string_new(NULL);

    g_string_printf(command, "./runtests -gpu=%s -level=%s -seed=%s", run->platform.gpu,
                    settings_text(&run->settings, OPTION_LEVEL),
                    settings_text(&run->settings, OPTION_SEED));
    if (id_has(cell->id, "profile")) {
        g_autofree char *set = g_path_get_basename(settings_text(&run->settings, OPTION_PROFILES));
        g_autofree char *profiles = g_strconcat("-profiles=", set, NULL);

        append_quoted(command, profiles);
    }
    append_quoted(command, only);
    return g_string_free(command, FALSE);
}

static bool is_of_call(const char *text)
{
    g_autofree struct cell_id *id = id_parse(text);

    return call_of(id->test).family != NO_CALL && id_has_pair(id);
}

/* Its examples, and others from all over it, as far as they may get a reproducer. */
static GPtrArray *reproducible_cells(const struct finding *finding)
{
    g_autoptr(GPtrArray) calls = g_ptr_array_new();
    GPtrArray *chosen = words_new();

    for (guint i = 0; i < finding->examples->len; i++) {
        if (is_of_call(finding->examples->pdata[i]))
            words_add_once(chosen, finding->examples->pdata[i]);
    }
    for (guint i = 0; i < finding->ids->len; i++) {
        if (is_of_call(finding->ids->pdata[i]))
            g_ptr_array_add(calls, finding->ids->pdata[i]);
    }
    for (guint64 i = 0, count = MIN(calls->len, OTHER_CELLS); i < count; i++)
        words_add_once(chosen, calls->pdata[i * calls->len / count]);
    return chosen;
}

void study_cells(const struct finding *finding, GPtrArray *ids)
{
    g_autoptr(GPtrArray) others = reproducible_cells(finding);

    words_extend(ids, finding->examples);
    words_extend(ids, others);
}

struct study *study_new(const struct grounds *grounds, struct finding *finding, guint number)
{
    const struct verdict *first =
        g_hash_table_lookup(grounds->verdicts, finding->examples->pdata[0]);
    g_autofree char *results = realpath(grounds->results->folder, NULL);
    struct study *study = g_new(struct study, 1);

    *study = (struct study){
        grounds,
        finding,
        .name = g_strdup_printf("findings/%02u", number),
        .exhibits = { verdict_copy(first), command_for(&grounds->results->run, first),
                      .configuration = grounds->configuration },
        .others = reproducible_cells(finding),
    };
    study->folder = g_build_filename(results, study->name, NULL);
    if (g_mkdir_with_parents(study->folder, 0777) != 0)
        cannot_write(study->folder, &grounds->trials->error);
    finding->repeats = REPEATS_UNTRIED;
    finding->no_repro =
        g_strdup(study->others->len > 0 ? "there was no time to try one" : REPRO_NO_CALL);
    return study;
}

void study_free(void *data)
{
    struct study *study = data;

    exhibits_clear(&study->exhibits);
    g_ptr_array_unref(study->others);
    g_free(study->name);
    g_free(study->folder);
    g_free(study);
}

static bool has_reproducer(const struct study *study)
{
    return study->exhibits.run != NULL;
}

static void reproduce(struct study *study, struct lab *lab, const struct cell_id *point)
{
    struct trials *trials = study->grounds->trials;

    if (trials_are_stopped(trials) || !is_of_call(point->text))
        return;
    g_free(study->finding->no_repro);
    study->finding->no_repro =
        confirm_reproducer(trials, lab, point, study->folder, &study->exhibits);
}

static void narrow(struct study *study, struct lab *lab, const struct cell_id *example)
{
    const struct narrowed narrowed = narrow_down(lab, example, study->finding);

    sentence_write(study->finding);
    study->finding->simplest = g_strdup(narrowed.simplest->text);
    exhibits_show(&study->exhibits, lab_verdict(lab, narrowed.simplest));
    reproduce(study, lab, narrowed.simplest);
    /* At the very threshold, a failure may depend on the data or on what else is in the heap. */
    if (!has_reproducer(study) && narrowed.roomy != narrowed.simplest)
        reproduce(study, lab, narrowed.roomy);
}

/* Null unless it is a cell of a matrix. The trials then run its list line. */
static const struct cell *take_up(const struct study *study, const char *id)
{
    const struct cell *cell = g_hash_table_lookup(study->grounds->plan->cells, id);

    if (!cell || !job_is_matrix(cell->test->job))
        return NULL;
    study->grounds->trials->job = cell->test->job;
    return cell;
}

static void put_last(GPtrArray *ids, const char *id)
{
    guint place = 0;

    if (g_ptr_array_find_with_equal_func(ids, id, g_str_equal, &place))
        g_ptr_array_add(ids, g_ptr_array_steal_index(ids, place));
}

static void experiment(struct study *study, const struct cell *cell)
{
    struct trials *trials = study->grounds->trials;
    struct finding *finding = study->finding;
    struct lab lab = lab_new(trials_apparatus(trials), finding);
    const struct cell_id *point = point_of(trials, &lab, cell);

    lab.evidence = study->grounds->evidence;
    if (lab_has_time(&lab) && trials_learn_axes(trials, &lab, point) &&
        lab_try(&lab, point) == FAILS) {
        finding->repeats = REPEATS_ALONE;
        narrow(study, &lab, point);
        put_last(study->others, cell->id);
    } else if (lab_verdict(&lab, point) && finding->repeats != REPEATS_AFTER_EARLIER_CELLS) {
        finding->repeats = fails_after_earlier_cells(trials, &lab, cell)
                               ? REPEATS_AFTER_EARLIER_CELLS
                               : REPEATS_NOT;
    }
    finding->experiments += lab.experiments;
    lab_clear(&lab);
}

static void write_report(struct study *study)
{
    struct finding *finding = study->finding;
    g_autofree char *path = g_build_filename(study->folder, "report.md", NULL);
    GError **error = &study->grounds->trials->error;

    sentence_write(finding);
    if (has_reproducer(study))
        finding->repro = g_strconcat(study->name, "/repro.c", NULL);

    g_autoptr(GString) report =
        bug_report(&study->grounds->results->run, finding, &study->exhibits);
    if (!*error && save_text(path, report, error) && !finding->report)
        finding->report = g_strconcat(study->name, "/report.md", NULL);
}

void study_example(struct study *study)
{
    struct finding *finding = study->finding;

    for (guint i = 0; i < finding->examples->len && finding->repeats != REPEATS_ALONE; i++) {
        const struct cell *cell = take_up(study, finding->examples->pdata[i]);

        if (cell)
            experiment(study, cell);
    }
    if (finding->repeats == REPEATS_NOT)
        finding->caveat = "it did not happen again";
    else if (finding->repeats == REPEATS_AFTER_EARLIER_CELLS)
        finding->caveat = "it needs the cells that ran before it";
    else if (finding->repeats == REPEATS_UNTRIED &&
             g_get_monotonic_time() >= study->grounds->trials->deadline)
        finding->caveat = NOT_NARROWED;
    write_report(study);
}

bool study_has_another(const struct study *study)
{
    return !has_reproducer(study) && study->others->len > 0;
}

/* The report is then of that cell, so what was found of the example leaves it. */
static void adopt(struct study *study, const struct verdict *original, bool fails_alone)
{
    struct finding *finding = study->finding;

    if (fails_alone && finding->repeats != REPEATS_ALONE) {
        finding->repeats = REPEATS_ALONE;
        finding->caveat = finding->caveat ? NOT_NARROWED : NULL;
    } else if (finding->repeats == REPEATS_NOT) {
        finding->caveat = "it needs the call to be made several times";
    }
    replace_text(&finding->simplest, study->exhibits.cell->id->text);
    replace_text(&finding->simplest_summary, NULL);
    g_free(study->exhibits.command);
    study->exhibits.command = command_for(&study->grounds->results->run, original);
}

/* A finding may have several symptoms, and the reproducer must have this cell's. */
static void reproduce_cell(struct study *study, const struct cell *cell,
                           const struct verdict *original)
{
    struct trials *trials = study->grounds->trials;
    const struct finding own = { .status = original->status,
                                 .symptom = original->symptom,
                                 .summary = study->finding->summary };
    struct lab lab = lab_new(trials_apparatus(trials), &own);
    const struct cell_id *point = point_of(trials, &lab, cell);
    const bool fails_alone = lab_try(&lab, point) == FAILS;
    struct verdict *before = verdict_copy(study->exhibits.cell);

    trials->deadline =
        MIN(trials->deadline, g_get_monotonic_time() + (gint64)LAYOUT_SECONDS * G_USEC_PER_SEC);
    exhibits_show(&study->exhibits, original);
    if (lab_verdict(&lab, point))
        reproduce(study, &lab, fails_alone ? narrow_layout(&lab, point) : point);
    if (has_reproducer(study))
        adopt(study, original, fails_alone);
    else
        exhibits_show(&study->exhibits, before);
    study->finding->experiments += lab.experiments;
    verdict_free(before);
    lab_clear(&lab);
}

void study_another(struct study *study)
{
    g_autofree char *id = g_ptr_array_steal_index(study->others, 0);
    const struct cell *cell = take_up(study, id);

    if (cell)
        reproduce_cell(study, cell, g_hash_table_lookup(study->grounds->verdicts, id));
    write_report(study);
}
