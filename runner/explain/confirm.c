#include "runner/explain/confirm.h"

#include "runner/explain/repro.h"
#include "runner/findings/symptom.h"
#include "runner/text.h"

#include <glib/gstdio.h>
#include <string.h>

#define BUILD_SECONDS 120

static bool keep_line(const char *line, void *output)
{
    transcript_add(output, line);
    return false;
}

/* Runs and clears the command. Gives "the job exited with ..." and its output. */
static char *run_command(struct command *command, guint64 limit, struct ending *ending)
{
    struct transcript output = transcript_new();
    const bool ran =
        process_run(command, limit, &(struct observer){ keep_line, NULL, &output }, ending, NULL);
    g_autofree char *how = ending_describe(ending), *text = transcript_text(&output);
    g_auto(GStrv) lines = g_strsplit(text, "\n", 12);

    if (!ran)
        ending->how = ENDING_STOPPED;
    if (g_strv_length(lines) == 12)
        *lines[11] = '\0';
    transcript_clear(&output);
    command_clear(command);

    g_autofree char *head = g_strjoinv("\n", lines);
    return g_strdup_printf("%sIt %s.", head, how);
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
               : g_strconcat("it did not build: ", output, NULL);
}

static bool fails_alike(const json_t *finding, const struct ending *ending, const char *output)
{
    const bool found_wrong = strstr(output, REPRO_COMPLAINT);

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
    set_text(facts, "output", output);
    return fails_alike(lab->finding, &ending, output)
               ? NULL
               : g_strconcat("it did not fail in the same way: ", output, NULL);
}

char *confirm_reproducer(const struct lab *lab, const json_t *point, const char *folder,
                         json_t *facts)
{
    const struct vendor *vendor = repro_vendor(point, lab->run->platform.gpu);
    g_autoptr(GString) source = repro_source(point, vendor, text_of(lab->finding, "summary"));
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
    }
    return problem;
}
