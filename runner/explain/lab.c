#include "runner/explain/lab.h"

#include "runner/findings/symptom.h"
#include "runner/matrix.h"
#include "runner/text.h"

#include <string.h>

/* Far more than a cell takes, and far less than a run's limit, which each hang would cost. */
#define PATIENCE_SECONDS 4
#define BYTES_PER_SECOND (1 << 20)

void lab_open(struct lab *lab, struct run *run, const struct job *job, const json_t *finding,
              gint64 deadline)
{
    *lab = (struct lab){ run,           job,           finding,       deadline, json_object(),
                         json_object(), json_object(), json_object(), 0 };
}

void lab_clear(struct lab *lab)
{
    json_decref(lab->verdicts);
    json_decref(lab->shapes);
    json_decref(lab->values);
    json_decref(lab->implied);
}

static enum news take_value(const char *line, void *data)
{
    const struct lab *lab = data;
    struct event event;

    if (!event_parse(line, &event) || event.kind != EVENT_VALUE)
        return NO_NEWS;

    const char *axis = event.fields[0], *value = *event.fields[2] ? "" : event.fields[1];
    if (!json_object_get(lab->values, axis))
        json_object_set_new(lab->values, axis, json_array());
    if (!*value)
        set_text(lab->implied, axis, event.fields[1]);

    json_t *values = json_object_get(lab->values, axis);
    for (size_t i = 0; i < json_array_size(values); i++) {
        if (strcmp(text_at(values, i), value) == 0)
            return NO_NEWS;
    }
    json_array_append_new(values, text_value(value));
    return NO_NEWS;
}

bool lab_learn_axes(struct lab *lab, const json_t *point)
{
    const struct list_line *line = lab->job->line;
    struct command command = command_new(line->folder, line->environment);
    g_autofree char *id = point_id(point);
    struct ending ending;

    words_add(command.words, "%s", line->program);
    words_extend(command.words, line->arguments);
    words_add_all(command.words, (char *[]){ "-events", "-list", NULL });
    options_for_program(&lab->run->options, lab->run->platform.gpu, line->ranks, command.words);
    words_add(command.words, "-cell=%s", id);

    const bool ran = process_run(&command, lab->job->time_limit,
                                 &(struct observer){ take_value, NULL, lab }, &ending, NULL);
    command_clear(&command);
    return ran && json_object_size(lab->values) > 0;
}

bool lab_has_time(const struct lab *lab)
{
    return g_get_monotonic_time() < lab->deadline && run_goes_on(lab->run);
}

static char *full_id(const struct lab *lab, const json_t *point)
{
    g_autofree char *id = point_id(point);

    return g_strconcat(id, lab->job->suffix, NULL);
}

const json_t *lab_verdict(const struct lab *lab, const json_t *point)
{
    g_autofree char *id = full_id(lab, point);

    return json_object_get(lab->verdicts, id);
}

void lab_forget(struct lab *lab, const json_t *point)
{
    g_autofree char *id = full_id(lab, point);

    json_object_del(lab->verdicts, id);
}

guint64 lab_time_limit(const struct lab *lab, const json_t *point)
{
    g_autofree char *id = point_id(point);
    const double seconds =
        lab->run->options.multiplier * (PATIENCE_SECONDS + (double)id_bytes(id) / BYTES_PER_SECOND);

    /* Elsewhere a slow launch must not pass for a hang, which is no evidence anyway. */
    if (strcmp(text_of(lab->finding, "status"), "timeout") != 0)
        return MIN(lab->job->time_limit, (guint64)(4 * seconds) + 1);
    return MIN(lab->job->time_limit, (guint64)seconds + 1);
}

void lab_run(struct lab *lab, const json_t *points)
{
    struct run *run = lab->run;
    struct list_line line = *lab->job->line;
    struct job model = *lab->job;
    g_autoptr(GPtrArray) ids = words_new();

    model.time_limit = 1;
    for (size_t i = 0; i < json_array_size(points); i++) {
        const json_t *point = json_array_get(points, i);

        if (!lab_verdict(lab, point))
            g_ptr_array_add(ids, point_id(point));
        line.ranks = point_number(point, "np");
        model.time_limit = MAX(model.time_limit, lab_time_limit(lab, point));
    }
    if (ids->len == 0 || !lab_has_time(lab))
        return;

    const struct plan whole = run->plan;
    const gint64 end = run->deadline;
    plan_make_named(&run->plan, &model, &line, ids);
    run->verdicts = lab->verdicts;
    run->shapes = lab->shapes;
    run->deadline = lab->deadline;
    matrix_run(run, run->plan.jobs->pdata[0]);
    run->deadline = end;
    run->stopped = g_strcmp0(run->stopped, "budget") == 0 ? NULL : run->stopped;
    run->verdicts = run->shapes = NULL;
    plan_clear(&run->plan);
    run->plan = whole;
    lab->experiments += ids->len;
}

enum outcome lab_try(struct lab *lab, const json_t *point)
{
    g_autoptr(json_t) alone = json_pack("[O]", point);

    lab_run(lab, alone);

    const json_t *verdict = lab_verdict(lab, point);
    if (!verdict || status_of(verdict) == STATUS_PASS)
        return verdict ? PASSES : UNKNOWN;

    g_autofree char *symptom = symptom_of(verdict);
    return strcmp(text_of(verdict, "status"), text_of(lab->finding, "status")) == 0 &&
                   symptoms_are_alike(symptom, text_of(lab->finding, "symptom"))
               ? FAILS
               : UNKNOWN;
}
