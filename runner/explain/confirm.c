#include "runner/explain/confirm.h"

#include "runner/base/text.h"
#include "runner/repro/source.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <string.h>

#define BUILD_SECONDS 120
#define SHOWN_LINES 16

struct attempt {
    struct trials *trials;
    const struct lab *lab;
    const struct cell_id *point;
    const char *folder;
    struct exhibits *exhibits;
};

static char *output_of(const struct command *command, guint64 limit, struct ending *ending)
{
    g_auto(Transcript) output = transcript_new();

    if (!transcript_capture(&output, command, limit, NO_NEWS, ending, NULL))
        ending->how = ENDING_STOPPED;
    return transcript_text(&output);
}

/* The output's head, and how the command ended. */
static char *abridge(const char *lead, const char *output, const struct ending *ending)
{
    g_auto(GStrv) lines = g_strsplit(output, "\n", SHOWN_LINES + 1);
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
static char *build(const struct attempt *attempt, const struct vendor *vendor)
{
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

static bool fails_alike(const struct finding *finding, const struct ending *ending,
                        const char *output)
{
    const struct symptom *symptom = &finding->symptom;
    const bool found_wrong = strstr(output, REPRO_COMPLAINT);

    /* A job that dies in MPI_Init, or with another error than the cell's, shows something else. */
    if (!strstr(output, REPRO_STARTED) ||
        (symptom->kind == MTEST_ERROR_RETURN && !strstr(output, symptom->text)))
        return false;
    if (finding->status == STATUS_TIMEOUT)
        return ending->how == ENDING_TIMED_OUT;
    if (ending->how != ENDING_EXITED || ending->status == 0 || ending->status == 127 ||
        strstr(output, REPRO_OWN_ERROR))
        return false;
    return symptom_is_wrong_data(symptom) ? found_wrong
                                          : finding->status != STATUS_CRASH || !found_wrong;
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
    g_autofree char *output =
        output_of(&command, trials_time_limit(trials, attempt->lab, attempt->point), &ending);

    attempt->exhibits->run = command_text(&command);
    attempt->exhibits->output = abridge("", output, &ending);
    list_line_free(line);
    return fails_alike(attempt->lab->finding, &ending, output)
               ? NULL
               : abridge("it did not fail in the same way: ", output, &ending);
}

static char *try_reproducer(const struct attempt *attempt, const struct vendor *vendor)
{
    const struct finding *finding = attempt->lab->finding;
    g_autoptr(GString) source =
        repro_source(attempt->point, vendor,
                     finding->simplest_summary ? finding->simplest_summary : finding->summary);
    g_autofree char *path = g_build_filename(attempt->folder, "repro.c", NULL);
    g_autofree char *program = g_build_filename(attempt->folder, "repro", NULL);
    g_autofree char *kept = g_build_filename(attempt->folder, "unconfirmed.c", NULL);
    GError **error = &attempt->trials->error;

    if (!source)
        return g_strdup(
            "there are reproducers for the point-to-point, collective and one-sided calls only");
    if (*error || !save_text(path, source, error))
        return g_strdup("it could not be written");

    char *problem = build(attempt, vendor);
    if (!problem)
        problem = launch(attempt, program);
    if (problem)
        exhibits_drop_reproducer(attempt->exhibits);
    if (problem ? g_rename(path, kept) != 0 : g_remove(kept) != 0 && errno != ENOENT)
        cannot_write(kept, error);
    return problem;
}

char *confirm_reproducer(struct trials *trials, const struct lab *lab, const struct cell_id *point,
                         const char *folder, struct exhibits *exhibits)
{
    const struct attempt attempt = { trials, lab, point, folder, exhibits };
    const char *gpu = trials->site->platform.gpu;
    const struct vendor *needed = repro_vendor(point, gpu), *present = repro_vendor_of(gpu);
    char *problem = try_reproducer(&attempt, needed);

    if (!problem || needed == present)
        return problem;
    /* With a GPU in use, as in the cell, an MPI takes other paths even for host memory. */
    g_free(problem);
    return try_reproducer(&attempt, present);
}
