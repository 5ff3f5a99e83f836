#include "runner/supervise/progress.h"

#include "runner/base/text.h"

#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define TERMINAL_INTERVAL (G_USEC_PER_SEC / 5)
#define PLAIN_INTERVAL (60 * G_USEC_PER_SEC)

void progress_start(struct progress *progress, const struct plan *plan,
                    const struct options *options)
{
    const bool often = option_value(options, OPTION_SHOWPROGRESS);
    GHashTableIter each;
    void *value;

    *progress = (struct progress){
        .on_terminal = isatty(STDOUT_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0,
        .started = g_get_monotonic_time(),
        .last_shown = g_get_monotonic_time(),
        .names_all = often || options->is_verbose,
        .test = "",
    };
    progress->interval = progress->on_terminal ? TERMINAL_INTERVAL
                         : often               ? G_USEC_PER_SEC
                                               : PLAIN_INTERVAL;
    for (g_hash_table_iter_init(&each, plan->cells); g_hash_table_iter_next(&each, NULL, &value);) {
        const struct cell *cell = value;

        progress->cells += cell->status == STATUS_PENDING;
        progress->work_left += cell->status == STATUS_PENDING ? work_of(cell->bytes) : 0;
    }
}

void progress_erase(struct progress *progress)
{
    if (progress && progress->drawn) {
        fputs("\r\033[K", stdout);
        fflush(stdout);
        progress->drawn = false;
    }
}

void progress_name(struct progress *progress, const struct test *test)
{
    if (progress)
        progress->test = test->name;
}

static guint failures_of(const struct test *test)
{
    return test->cells->len - test->counts[STATUS_PASS] - test->counts[STATUS_SKIP];
}

static void print_test(const struct test *test)
{
    g_autoptr(GString) counts = g_string_new(NULL);
    const guint failed = failures_of(test);
    const char *word = test->counts[STATUS_PASS] > 0 ? "ok" : "skip";

    if (failed > 0)
        word = failed > test->known ? "FAIL" : "known";
    for (int status = 0; status < STATUS_PENDING; status++) {
        if (test->counts[status] > 0)
            g_string_append_printf(counts, "%s%u %s", counts->len ? ", " : "", test->counts[status],
                                   status_names[status]);
    }
    if (job_is_matrix(test->job))
        print_text("%-5s %s/np=%u%s: %s", word, test->name, test->job->ranks, test->job->suffix,
                   counts->str);
    else
        print_text("%-5s %s", word, test->job->id);
}

void progress_count(struct progress *progress, const struct cell *cell)
{
    const double work = work_of(cell->bytes);

    if (!progress)
        return;
    progress->failed += status_is_failure(cell->status) && !cell->known;
    if (!cell->test)
        return;
    progress->cells_done++;
    progress->work_left -= work;
    if (cell->status != STATUS_BLOCKED && cell->status != STATUS_SKIP)
        progress->work_done += work;
    progress->test = cell->test->name;
    if (cell->test->counts[STATUS_PENDING] == 0 &&
        (progress->names_all || failures_of(cell->test) > cell->test->known)) {
        progress_erase(progress);
        print_test(cell->test);
    }
}

static char *describe(const struct progress *progress, gint64 now)
{
    const double elapsed = (double)(now - progress->started) / G_USEC_PER_SEC;
    GString *line = g_string_new(NULL);

    g_string_printf(line,
                    "%" G_GUINT64_FORMAT " of %" G_GUINT64_FORMAT " cells, %" G_GUINT64_FORMAT
                    " new failures",
                    progress->cells_done, progress->cells, progress->failed);
    if (progress->work_done > 0 && elapsed > 2) {
        long left =
            (long)CLAMP(elapsed * progress->work_left / progress->work_done, 0, MAX_SECONDS);

        g_string_append_printf(line, ", about %ld:%02ld left", left / 60, left % 60);
    }
    return g_string_free(line, FALSE);
}

void progress_tick(struct progress *progress)
{
    const gint64 now = g_get_monotonic_time();
    struct winsize window;

    if (!progress || now - progress->last_shown < progress->interval)
        return;
    progress->last_shown = now;

    g_autofree char *state = describe(progress, now);
    if (!progress->on_terminal) {
        print_text("...   %s", state);
        return;
    }
    /* A line that wraps cannot be erased. */
    bool sized = ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 0;
    g_autofree char *line = g_strdup_printf("%s  %s", state, progress->test);
    printf("\r%.*s\033[K", (sized ? window.ws_col : 80) - 1, line);
    fflush(stdout);
    progress->drawn = true;
}
