#include "runner/plain.h"

#include "runner/judge.h"
#include "runner/text.h"

/* The launcher's own limit comes first: one of MPICH's tests passes by being ended that way. */
#define GRACE_SECONDS 3

struct reading {
    struct run *run;
    struct judge judge;
};

static enum news read_line(const char *line, void *data)
{
    struct reading *reading = data;

    judge_line(&reading->judge, line);
    return NO_NEWS;
}

static bool tick(void *data)
{
    struct run *run = ((struct reading *)data)->run;

    progress_tick(&run->progress);
    return !run->error;
}

static void record(struct reading *reading, struct cell *cell, const struct command *command,
                   const struct ending *ending)
{
    const struct judge *judge = &reading->judge;
    g_autoptr(GString) message = g_string_new(NULL);
    g_autofree char *log = NULL;
    struct verdict verdict = { judge_verdict(judge, ending, message), .seconds = ending->seconds };

    if (status_is_failure(verdict.status))
        transcript_quote(&judge->output, message);
    if (status_is_failure(verdict.status) || judge->test == RESULT_BENCH)
        log = run_save_log(reading->run, command, ending, &judge->output, "");
    if (judge->test == RESULT_BENCH) {
        g_autofree char *text = transcript_text(&judge->output);

        progress_erase(&reading->run->progress);
        print_text("%s", g_strchomp(text));
    }
    verdict.log = log;
    verdict.message = message->len > 0 ? message->str : NULL;
    run_record(reading->run, cell, verdict);
}

GPtrArray *plain_settings(const struct options *options, const char *gpu, const struct job *job)
{
    GPtrArray *settings = words_new();

    words_add(settings, "MTEST_GPU=%s", gpu);
    words_add(settings, "MTEST_MEMTYPES=%s", options->memtypes);
    words_add(settings, "MPIEXEC_TIMEOUT=%" G_GUINT64_FORMAT, job->time_limit);
    return settings;
}

void plain_run(struct run *run, const struct job *job)
{
    const struct test *test = job->tests->pdata[0];
    g_autoptr(GPtrArray) settings = plain_settings(&run->options, run->platform.gpu, job);
    struct reading reading = {
        .run = run,
        .judge = { .test = job->line->result_test,
                   .ignores_output = option_value(&run->options, OPTION_IGNOREBOGUS),
                   .time_limit = job->time_limit,
                   .output = transcript_new() },
    };
    g_autoptr(GError) error = NULL;
    struct ending ending;

    progress_erase(&run->progress);
    run->progress.test = test->name;

    struct command command = launcher_command(&run->launcher, job->line, job->profile, settings);
    if (process_run(&command, job->time_limit + GRACE_SECONDS,
                    &(struct observer){ read_line, tick, &reading }, &ending, &error) &&
        ending.how != ENDING_STOPPED)
        record(&reading, test->cells->pdata[0], &command, &ending);
    if (!run->error)
        run->error = g_steal_pointer(&error);
    command_clear(&command);
    transcript_clear(&reading.judge.output);
}
