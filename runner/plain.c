#include "runner/plain.h"

#include "runner/text.h"

#include <signal.h>
#include <string.h>

struct reading {
    struct run *run;
    struct transcript output;
    guint64 lines, passes, skips;
};

static bool read_line(const char *line, void *data)
{
    struct reading *reading = data;
    g_autofree char *text = g_strstrip(g_strdup(line));

    transcript_add(&reading->output, line);
    reading->lines++;
    reading->passes += strcmp(text, "No Errors") == 0 || strcmp(text, "No errors") == 0;
    reading->skips += strcmp(text, "Test Skipped") == 0;
    return false;
}

static bool tick(void *data)
{
    progress_tick(&((struct reading *)data)->run->progress);
    return true;
}

static enum status judge(const struct reading *reading, const struct ending *ending,
                         GString *message)
{
    if (ending->how == ENDING_TIMED_OUT) {
        g_string_printf(message, "still running after %" G_GUINT64_FORMAT " s", ending->limit);
        return STATUS_TIMEOUT;
    }
    if (ending->status != 0) {
        /* Hydra passes on the bare number of a signal, so only its words tell a crash. */
        g_autofree char *text = transcript_text(&reading->output);
        bool signalled = (ending->status > 128 && ending->status <= 128 + SIGRTMAX) ||
                         (strstr(text, "BAD TERMINATION") && strstr(text, "(signal "));

        g_string_printf(message, "exited with status %d", ending->status);
        return signalled ? STATUS_CRASH : STATUS_FAIL;
    }
    if (reading->lines == 1 && reading->passes == 1)
        return STATUS_PASS;
    if (reading->lines == 1 && reading->skips == 1) {
        g_string_assign(message, "the program printed 'Test Skipped'");
        return STATUS_SKIP;
    }
    g_string_assign(message, reading->passes > 0 ? "printed more than the one line 'No Errors'"
                                                 : "did not print 'No Errors'");
    return STATUS_FAIL;
}

static void record(struct reading *reading, struct cell *cell, const struct command *command,
                   const struct ending *ending)
{
    g_autoptr(GString) message = g_string_new(NULL);
    g_autofree char *log = NULL;
    struct verdict verdict = { judge(reading, ending, message), .seconds = ending->seconds };

    if (status_is_failure(verdict.status)) {
        transcript_quote(&reading->output, message);
        log = run_save_log(reading->run, command, ending, &reading->output, "");
    }
    verdict.log = log;
    verdict.message = message->len > 0 ? message->str : NULL;
    run_record(reading->run, cell, verdict, NULL);
}

void plain_run(struct run *run, const struct job *job)
{
    const struct test *test = job->tests->pdata[0];
    g_autoptr(GPtrArray) settings = words_new();
    struct reading reading = { .run = run, .output = transcript_new() };
    struct ending ending;

    words_add(settings, "MTEST_GPU=%s", run->platform.gpu);
    words_add(settings, "MTEST_MEMTYPES=%s", run->options.memtypes);
    progress_erase(&run->progress);
    run->progress.test = test->name;

    struct command command = launcher_command(&run->launcher, job->line, settings);
    if (process_run(&command, job->time_limit, &(struct observer){ read_line, tick, &reading },
                    &ending, &run->error) &&
        ending.how != ENDING_STOPPED)
        record(&reading, test->cells->pdata[0], &command, &ending);
    command_clear(&command);
    transcript_clear(&reading.output);
}
