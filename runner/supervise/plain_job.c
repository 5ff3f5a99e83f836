#include "runner/supervise/plain_job.h"

#include "runner/base/text.h"
#include "runner/mpi/labels.h"
#include "runner/supervise/judge.h"

/* The launcher's own limit comes first: one of MPICH's tests passes by being ended that way. */
#define GRACE_SECONDS 3

static enum news read_line(const char *line, void *data)
{
    struct plain_launch *launch = data;
    const guint64 before = launch->judge.lines_passed;

    judge_line(&launch->judge, line);
    if (launch->judge.lines_passed == before)
        return NO_NEWS;

    const gint64 now = g_get_monotonic_time();
    g_array_append_val(launch->moments, now);
    return PROGRESS;
}

static bool tick(void *data)
{
    struct ledger *ledger = ((struct plain_launch *)data)->ledger;

    progress_tick(ledger->work.progress);
    return !ledger->error;
}

void plain_launch_record(const struct plain_launch *launch, const struct job *job)
{
    const struct judge *judge = &launch->judge;
    const struct test *test = job->tests->pdata[0];
    GString *message = launch->message;
    g_autofree char *log = NULL;
    struct verdict verdict = { launch->status, .seconds = launch->ending.seconds };

    if (status_is_failure(verdict.status))
        transcript_quote(&judge->output, message);
    if (status_is_failure(verdict.status) || judge->test == RESULT_BENCH ||
        g_getenv("MPITEST_RUSAGE"))
        log = ledger_save_log(launch->ledger, NULL, &launch->command, &launch->ending,
                              &judge->output, "");
    if (judge->test == RESULT_BENCH) {
        g_autofree char *text = transcript_text(&judge->output);

        progress_erase(launch->ledger->work.progress);
        print_text("%s", g_strchomp(text));
    }
    verdict.symptom = judge_symptom(verdict.status, message->str);
    verdict.log = log;
    verdict.message = message->len > 0 ? message->str : NULL;
    ledger_record(launch->ledger, test->cells->pdata[0], verdict);
}

GPtrArray *gpu_settings(const struct options *options, const char *gpu)
{
    GPtrArray *settings = words_new();

    words_add(settings, "MTEST_GPU=%s", gpu);
    words_add(settings, "MTEST_MEMTYPES=%s", options->memtypes);
    return settings;
}

GPtrArray *plain_settings(const struct options *options, const char *gpu, const struct job *job)
{
    GPtrArray *settings = gpu_settings(options, gpu);

    words_add(settings, "MPIEXEC_TIMEOUT=%" G_GUINT64_FORMAT, job->time_limit);
    return settings;
}

bool plain_launch_run(struct plain_launch *launch, struct ledger *ledger, const struct job *job,
                      guint64 line_limit)
{
    const struct site *site = ledger->work.site;
    g_autoptr(GPtrArray) settings = plain_settings(site->options, site->platform.gpu, job);
    const gint64 start = g_get_monotonic_time();
    GError *error = NULL;

    progress_erase(ledger->work.progress);
    progress_name(ledger->work.progress, job->tests->pdata[0]);
    *launch = (struct plain_launch){
        .ledger = ledger,
        .command = site_command(site, job, settings),
        .judge = { .test = job->line->result_test,
                   .ignores_output = option_value(site->options, OPTION_IGNOREBOGUS),
                   .has_several_lines = line_limit > 0,
                   .time_limit = job->time_limit,
                   .output = transcript_new() },
        .message = g_string_new(NULL),
        .moments = g_array_new(FALSE, FALSE, sizeof start),
    };
    g_array_append_val(launch->moments, start);
    launch->judge.has_labels =
        labels_are_asked(&launch->command, launch->command.words->len - job->line->arguments->len);

    const bool has_ended =
        process_run(&launch->command, line_limit > 0 ? line_limit : job->time_limit + GRACE_SECONDS,
                    &(struct observer){ read_line, tick, launch }, &launch->ending, &error) &&
        launch->ending.how != ENDING_STOPPED;

    ledger_take_error(ledger, error);
    if (has_ended)
        launch->status = judge_verdict(&launch->judge, &launch->ending, launch->message);
    return has_ended;
}

void plain_launch_clear(struct plain_launch *launch)
{
    if (!launch->ledger)
        return;
    command_clear(&launch->command);
    transcript_clear(&launch->judge.output);
    g_string_free(launch->message, TRUE);
    g_array_unref(launch->moments);
}

void plain_job_run(struct ledger *ledger, const struct job *job)
{
    g_auto(PlainLaunch) launch = { 0 };

    if (plain_launch_run(&launch, ledger, job, 0))
        plain_launch_record(&launch, job);
}
