#include "runner/explain/confirm.h"

#include "runner/base/secrets.h"
#include "runner/base/text.h"
#include "runner/cell/calls.h"
#include "runner/explain/shape.h"
#include "runner/repro/source.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <string.h>

#define BUILD_SECONDS 120
#define SHOWN_LINES 16
/* A reproducer that repeats itself does so this often, unless it would move more than so much. */
#define MOST_TIMES 20
#define REPEATED_BYTES (4 << 20)
/* So that a slow one does not pass for a hang. */
#define REPEATED_PATIENCE 3

struct attempt {
    struct trials *trials;
    const struct lab *lab;
    const struct cell_id *point;
    const char *folder;
    struct exhibits *exhibits;
    const struct vendor *vendor;
    unsigned times;
};

static char *output_of(const struct command *command, guint64 limit, struct ending *ending)
{
    g_auto(Transcript) output = transcript_new();

    if (!transcript_capture(&output, command, limit, NO_NEWS, ending, NULL))
        ending->how = ENDING_STOPPED;
    return transcript_text(&output);
}

/* The output's head, and how the command ended. What an MPI says as it starts would fill it. */
static char *abridge(const char *lead, const char *output, const struct ending *ending)
{
    const char *started = strstr(output, REPRO_STARTED);
    const char *line_end = started ? g_strrstr_len(output, started - output, "\n") : NULL;
    g_auto(GStrv) lines = g_strsplit(line_end ? line_end + 1 : output, "\n", SHOWN_LINES + 1);
    g_autofree char *how = ending_describe(ending);

    if (g_strv_length(lines) > SHOWN_LINES)
        *lines[SHOWN_LINES] = '\0';

    g_autofree char *head = g_strjoinv("\n", lines);
    return g_strdup_printf("%s%sIt %s.", lead, head, how);
}

static void add_flags(GPtrArray *words, const char *flags)
{
    g_auto(GStrv) split = NULL;

    if (g_shell_parse_argv(flags, NULL, &split, NULL))
        words_add_all(words, split);
}

/* With the compiler and the flags of our own build, since some MPIs' wrappers need setting up. */
static char *build(const struct attempt *attempt)
{
    const struct vendor *vendor = attempt->vendor;
    const struct face *face = &attempt->trials->site->launcher.face;
    g_auto(Command) command = command_new(attempt->folder, NULL);
    g_autofree char *usual = g_strconcat("mpicc repro.c -o repro ", vendor->usual_flags, NULL);
    struct ending ending;

    add_flags(command.words, MEMTRIX_COMPILER " repro.c -o repro");
    if (*vendor->usual_flags && face->kind && !face->kind->variable_names_file)
        words_add(command.words, "-L%s", face->path);
    add_flags(command.words, vendor->flags);
    add_flags(command.words, MEMTRIX_MPI_FLAGS);
    replace_text(&attempt->exhibits->build, g_strchomp(usual));

    g_autofree char *output = output_of(&command, BUILD_SECONDS, &ending);
    return ending_is_clean(&ending) ? NULL : abridge("it did not build: ", output, &ending);
}

/* Launchers tell of a rank's signal by their status, or in words. */
static bool shows_signal(const struct ending *ending, const char *output, int signal)
{
    g_autofree char *by_number = g_strdup_printf("(?i)signal:? %d\\b", signal);

    return ending->status == signal || ending->status == EXIT_SIGNAL_BASE + signal ||
           g_regex_match_simple(by_number, output, G_REGEX_RAW, 0);
}

static bool dies_alike(const struct symptom *symptom, const struct ending *ending,
                       const char *output)
{
    const bool faults =
        shows_signal(ending, output, SIGSEGV) || shows_signal(ending, output, SIGBUS);

    if (symptom->kind == MTEST_CPU_TOUCH)
        return faults;
    /* Damage to the heap ends in either. A launcher may tell only of the ranks that it then ended.
     */
    return !*symptom->signal || faults ||
           g_regex_match_simple(
               "^(free|malloc|realloc|munmap_chunk)\\(\\): |^(double free|corrupted) ", output,
               G_REGEX_RAW | G_REGEX_MULTILINE, 0) ||
           shows_signal(ending, output, SIGABRT) || shows_signal(ending, output, SIGILL) ||
           shows_signal(ending, output, SIGFPE);
}

static bool fails_alike(const struct finding *finding, const struct ending *ending,
                        const char *output)
{
    const struct symptom *symptom = &finding->symptom;
    const bool has_wrong_data = strstr(output, REPRO_WRONG_DATA);

    /* A job that dies in MPI_Init shows something else. */
    if (!strstr(output, REPRO_STARTED) || strstr(output, REPRO_OWN_ERROR))
        return false;
    if (finding->status == STATUS_TIMEOUT)
        return ending->how == ENDING_TIMED_OUT;
    if (ending->how != ENDING_EXITED || ending->status == 0 || ending->status == EXIT_NOT_LOADED)
        return false;
    if (symptom->kind == MTEST_ERROR_RETURN)
        return strstr(output, symptom->text);
    if (symptom->kind == MTEST_WRONG_STATUS)
        return strstr(output, REPRO_WRONG_STATUS);
    if (finding->status == STATUS_CRASH)
        return dies_alike(symptom, ending, output) && (*symptom->signal || !has_wrong_data);
    return symptom_is_wrong_data(symptom) && has_wrong_data;
}

/* The MPI's settings and the launcher's options, without what holds on this machine alone. */
static char *portable_command(const struct job *job, const struct command *command, guint64 ranks)
{
    GString *text = g_string_new(NULL);

    for (char **setting = command->environment; *setting; setting++) {
        const bool is_ours =
            g_str_has_prefix(*setting, "MTEST_") || g_str_has_prefix(*setting, "MPITEST_");
        const bool is_asked = words_have(job->line->environment, *setting) ||
                              words_have(job->profile->environment, *setting);
        g_autofree char *masked = secret_masked(*setting);

        if (!is_ours && (is_asked || (variable_steers_run(*setting) && !strchr(*setting, '/'))))
            append_quoted(text->len > 0 ? text : g_string_append(text, "env"), masked);
    }
    g_string_append_printf(text, "%smpiexec -n %" G_GUINT64_FORMAT, text->len > 0 ? " " : "",
                           ranks);

    const GPtrArray *lists[] = { job->profile->launcher_arguments, job->line->launcher_arguments };
    for (size_t list = 0; list < G_N_ELEMENTS(lists); list++) {
        for (guint i = 0; i < lists[list]->len; i++)
            append_quoted(text, lists[list]->pdata[i]);
    }
    return g_string_free(g_string_append(text, " ./repro"), FALSE);
}

static void save_local_command(const struct attempt *attempt, const struct command *command)
{
    g_autofree char *path = g_build_filename(attempt->folder, "run.sh", NULL);
    g_autofree char *words = command_text(command);
    g_autoptr(GString) script = g_string_new(NULL);

    g_string_printf(script, "#!/bin/sh\n# Runs the reproducer as it ran on this machine.\n%s\n",
                    words);
    if (!attempt->trials->error)
        save_script(path, script, &attempt->trials->error);
}

static char *launch(const struct attempt *attempt, const char *program)
{
    const struct trials *trials = attempt->trials;
    struct list_line *line = list_line_like(trials->job->line, program);
    g_autoptr(GPtrArray) settings = words_new();
    g_auto(Command) command = launcher_command(
        &trials->site->launcher,
        (struct launch_request){ line, trials->job->profile, id_number(attempt->point, "np"), NULL,
                                 settings });
    struct ending ending;

    /* For the file that it makes. The others stay where the line's own paths hold. */
    if (call_of(attempt->point->test).family == CALL_FILE)
        command.folder = attempt->folder;

    const guint64 limit = trials_time_limit(trials, attempt->lab, attempt->point);
    g_autofree char *output =
        output_of(&command, attempt->times > 1 ? REPEATED_PATIENCE * limit : limit, &ending);

    save_local_command(attempt, &command);
    attempt->exhibits->run =
        portable_command(trials->job, &command, id_number(attempt->point, "np"));
    attempt->exhibits->output = abridge("", output, &ending);
    list_line_free(line);
    return fails_alike(attempt->lab->finding, &ending, output)
               ? NULL
               : abridge("it did not fail in the same way: ", output, &ending);
}

static char *try_reproducer(const struct attempt *attempt)
{
    const struct finding *finding = attempt->lab->finding;
    const GPtrArray *devices =
        site_devices(attempt->trials->site, attempt->trials->job, id_number(attempt->point, "np"));
    g_autoptr(GError) obstacle = NULL;
    g_autoptr(GString) source =
        repro_source((struct repro_request){ attempt->point, attempt->vendor,
                                             finding->simplest_summary ? finding->simplest_summary
                                                                       : finding->summary,
                                             devices, attempt->times },
                     &obstacle);
    g_autofree char *path = g_build_filename(attempt->folder, "repro.c", NULL);
    g_autofree char *program = g_build_filename(attempt->folder, "repro", NULL);
    g_autofree char *kept = g_build_filename(attempt->folder, "unconfirmed.c", NULL);
    GError **error = &attempt->trials->error;

    if (!source)
        return g_strdup(obstacle->message);
    if (*error || !save_text(path, source, error))
        return g_strdup("it could not be written");

    char *problem = build(attempt);
    if (!problem)
        problem = launch(attempt, program);
    if (problem)
        exhibits_drop_reproducer(attempt->exhibits);
    if (problem ? g_rename(path, kept) != 0 : g_remove(kept) != 0 && errno != ENOENT)
        cannot_write(kept, error);
    return problem;
}

/* The shortest first. With a GPU in use, as in the cell, an MPI takes other paths even for host
 * memory. Damage to its state may show only in a later call. */
static char *try_forms(struct attempt attempt, bool fails_alone)
{
    const char *gpu = attempt.trials->site->platform.gpu;
    const struct vendor *needed = repro_vendor(attempt.point, gpu), *present = repro_vendor_of(gpu);
    const unsigned times = CLAMP(REPEATED_BYTES / (id_bytes(attempt.point) + 1), 2, MOST_TIMES);
    const struct {
        bool is_worth_it;
        const struct vendor *vendor;
        unsigned times;
    } forms[] = { { fails_alone, needed, 1 },
                  { fails_alone && present != needed, present, 1 },
                  { true, present, times } };
    char *problem = NULL;

    for (size_t i = 0; i < G_N_ELEMENTS(forms) && !attempt.exhibits->run; i++) {
        if (!forms[i].is_worth_it)
            continue;
        attempt.vendor = forms[i].vendor;
        attempt.times = forms[i].times;
        g_free(problem);
        problem = try_reproducer(&attempt);
    }
    return problem;
}

char *confirm_reproducer(struct trials *trials, struct lab *lab, const struct cell_id *point,
                         const char *folder, struct exhibits *exhibits)
{
    const struct cell_id *spelt = shape_as_drawn(lab, point);
    const bool fails_alone = lab_try(lab, point) == FAILS;
    char *problem = try_forms((struct attempt){ trials, lab, spelt, folder, .exhibits = exhibits },
                              fails_alone);

    if (!problem) {
        struct verdict shown = fails_alone ? *lab_verdict(lab, point) : *exhibits->cell;

        shown.id = spelt;
        exhibits_show(exhibits, &shown);
    }
    return problem;
}
