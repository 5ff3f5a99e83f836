#include "runner/explain/trials.h"

#include "runner/base/text.h"
#include "runner/lists/listing.h"
#include "runner/supervise/supervisor.h"

/* Far more than a cell takes, and far less than a run's limit, which each hang would cost. */
#define PATIENCE_SECONDS 4
#define BYTES_PER_SECOND (1 << 20)

struct launching {
    struct trials *trials;
    struct lab *lab;
};

static bool take_value(const struct event *event, void *lab, GError **error G_GNUC_UNUSED)
{
    if (event->kind == EVENT_VALUE)
        lab_add_value(lab, event->fields[0], event->fields[1], *event->fields[2]);
    return true;
}

bool trials_learn_axes(const struct trials *trials, struct lab *lab, const struct cell_id *point)
{
    g_autoptr(GPtrArray) ids = words_new();

    words_add(ids, "%s", point->text);
    return listing_ask(trials->job, trials->site->options, trials->site->suite, ids, take_value,
                       lab, NULL) &&
           lab->axes->len > 0;
}

guint64 trials_time_limit(const struct trials *trials, const struct lab *lab,
                          const struct cell_id *point)
{
    const double seconds = trials->site->options->multiplier *
                           (PATIENCE_SECONDS + (double)id_bytes(point) / BYTES_PER_SECOND);

    /* Elsewhere a slow launch must not pass for a hang, which is no evidence anyway. */
    return MIN(trials->job->time_limit,
               (guint64)(lab->finding->status == STATUS_TIMEOUT ? seconds : 4 * seconds) + 1);
}

static bool keep_verdict(const struct verdict *verdict, void *data, GError **error)
{
    const struct launching *launching = data;

    if (!verdict->near) {
        g_autofree char *own = job_own_id(launching->trials->job, verdict->id->text);

        lab_record(launching->lab, lab_point(launching->lab, own), verdict);
    }
    return journal_append(launching->trials->journal, verdict) ||
           cannot_write("the experiments' journal", error);
}

static void keep_shape(const char *id, const char *choices, guint seat, void *data)
{
    struct lab *lab = ((struct launching *)data)->lab;

    lab_record_draw(lab, lab_point(lab, id), seat, choices);
}

static void run_points(struct lab *lab, const GPtrArray *points, void *data)
{
    struct trials *trials = data;
    struct launching launching = { trials, lab };
    g_auto(Plan) plan = plan_new();
    struct job *job = plan_add_job(&plan, trials->job);

    job->time_limit = 1;
    job->limit_is_given = true;
    for (guint i = 0; i < points->len; i++) {
        const struct cell_id *point = points->pdata[i];
        g_autofree char *id = g_strconcat(point->text, job->suffix, NULL);

        plan_add_cell(&plan, job, id, NO_INDEX, id_bytes(point));
        job->ranks = id_number(point, "np");
        job->time_limit = MAX(job->time_limit, trials_time_limit(trials, lab, point));
    }
    supervise((struct assignment){ trials->site,
                                   &plan,
                                   { keep_verdict, NULL, keep_shape, &launching },
                                   .deadline = trials->deadline },
              &trials->error);
}

bool trials_are_stopped(const struct trials *trials)
{
    return trials->error || process_interrupt() || options_say_stop(trials->site->options);
}

static bool has_time(void *data)
{
    const struct trials *trials = data;

    return g_get_monotonic_time() < trials->deadline && !trials_are_stopped(trials);
}

struct apparatus trials_apparatus(struct trials *trials)
{
    return (struct apparatus){ run_points, has_time, trials };
}
