#include "runner/explain/confirm.h"

#include "runner/explain/repro.h"
#include "runner/findings/symptom.h"
#include "runner/text.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <string.h>

#define BUILD_SECONDS 120
#define SHOWN_LINES 16

static enum news keep_line(const char *line, void *output)
{
    transcript_add(output, line);
    return NO_NEWS;
}

/* Runs and clears the command, and gives its output. */
static char *run_command(struct command *command, guint64 limit, struct ending *ending)
{
    struct transcript output = transcript_new();
    const bool ran =
        process_run(command, limit, &(struct observer){ keep_line, NULL, &output }, ending, NULL);
    char *text = transcript_text(&output);

    if (!ran)
        ending->how = ENDING_STOPPED;
    transcript_clear(&output);
    command_clear(command);
    return text;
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
static char *build(const struct lab *lab, const struct vendor *vendor, const char *folder,
                   json_t *facts)
{
    const struct face *face = &lab->run->launcher.face;
    struct command command = command_new(folder, NULL);
    g_autofree char *usual = g_strconcat("mpicc repro.c -o repro ", vendor->usual_flags, NULL);
    struct ending ending;

    add_flags(command.words, MEMTRIX_COMPILER " repro.c -o repro");
    if (*vendor->usual_flags && face->kind && !face->kind->variable_names_file)
        words_add(command.words, "-L%s", face->path);
    add_flags(command.words, vendor->flags);
    add_flags(command.words, MEMTRIX_MPI_FLAGS);
    set_text(facts, "build", g_strchomp(usual));

    g_autofree char *output = run_command(&command, BUILD_SECONDS, &ending);
    return ending.how == ENDING_EXITED && ending.status == 0
               ? NULL
               : abridge("it did not build: ", output, &ending);
}

static bool fails_alike(const json_t *finding, const struct ending *ending, const char *output)
{
    const bool found_wrong = strstr(output, REPRO_COMPLAINT);
    g_auto(GStrv) pieces = g_strsplit(text_of(finding, "symptom"), "\"", 3);

    /* A job that dies in MPI_Init, or with another error than the cell's, shows something else. */
    if (!strstr(output, REPRO_STARTED) ||
        (g_strv_length(pieces) == 3 && !strstr(output, pieces[1])))
        return false;
    if (strcmp(text_of(finding, "status"), "timeout") == 0)
        return ending->how == ENDING_TIMED_OUT;
    if (ending->how != ENDING_EXITED || ending->status == 0 || ending->status == 127 ||
        strstr(output, REPRO_OWN_ERROR))
        return false;
    return strcmp(text_of(finding, "symptom"), WRONG_DATA) == 0
               ? found_wrong
               : strcmp(text_of(finding, "status"), "crash") != 0 || !found_wrong;
}

static char *launch(const struct lab *lab, const json_t *point, const char *program, json_t *facts)
{
    struct list_line *line = list_line_new(program, "repro", "");
    g_autoptr(GPtrArray) settings = words_new();
    g_autofree char *scratch = g_steal_pointer(&lab->run->launcher.scratch);
    struct ending ending;

    line->ranks = point_number(point, "np");
    words_extend(line->environment, lab->job->line->environment);
    words_extend(line->launcher_arguments, lab->job->line->launcher_arguments);
    line->replaces_launcher_arguments = lab->job->line->replaces_launcher_arguments;

    struct command command =
        launcher_command(&lab->run->launcher, line, lab->job->profile, settings);
    g_autofree char *text = command_text(&command);
    g_autofree char *output = run_command(&command, lab_time_limit(lab, point), &ending);
    lab->run->launcher.scratch = g_steal_pointer(&scratch);
    list_line_free(line);
    set_text(facts, "run", text);

    g_autofree char *shown = abridge("", output, &ending);
    set_text(facts, "output", shown);
    return fails_alike(lab->finding, &ending, output)
               ? NULL
               : abridge("it did not fail in the same way: ", output, &ending);
}

static char *try_reproducer(const struct lab *lab, const json_t *point, const struct vendor *vendor,
                            const char *folder, json_t *facts)
{
    const char *own = text_of(lab->finding, "simplest_summary");
    g_autoptr(GString) source =
        repro_source(point, vendor, *own ? own : text_of(lab->finding, "summary"));
    g_autofree char *path = g_build_filename(folder, "repro.c", NULL),
                    *program = g_build_filename(folder, "repro", NULL);
    g_autofree char *kept = g_build_filename(folder, "unconfirmed.c", NULL);

    if (!source)
        return g_strdup(
            "there are reproducers for the point-to-point, collective and one-sided calls only");
    if (!save_text(path, source, &lab->run->error))
        return g_strdup("it could not be written");

    char *problem = build(lab, vendor, folder, facts);
    if (!problem)
        problem = launch(lab, point, program, facts);
    if (problem) {
        json_object_del(facts, "build");
        json_object_del(facts, "run");
        json_object_del(facts, "output");
        if (g_rename(path, kept) != 0)
            cannot_write(kept, &lab->run->error);
    } else if (g_remove(kept) != 0 && errno != ENOENT) {
        cannot_write(kept, &lab->run->error);
    }
    return problem;
}

char *confirm_reproducer(const struct lab *lab, const json_t *point, const char *folder,
                         json_t *facts)
{
    const char *gpu = lab->run->platform.gpu;
    const struct vendor *needed = repro_vendor(point, gpu), *present = repro_vendor_of(gpu);
    char *problem = try_reproducer(lab, point, needed, folder, facts);

    if (!problem || needed == present)
        return problem;
    /* With a GPU in use, as in the cell, an MPI takes other paths even for host memory. */
    g_free(problem);
    return try_reproducer(lab, point, present, folder, facts);
}
