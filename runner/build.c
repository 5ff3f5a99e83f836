#include "runner/build.h"

#include "runner/process.h"
#include "runner/text.h"
#include "runner/transcript.h"

#define BUILD_SECONDS 600

static enum news keep_line(const char *line, void *output)
{
    transcript_add(output, line);
    return PROGRESS;
}

char *build_line(const struct list_line *line)
{
    g_autofree char *target =
        line->target ? g_strdup(line->target) : g_path_get_basename(line->program);
    g_autoptr(GError) error = NULL;
    struct command command = command_new(line->folder, NULL);
    struct transcript output = transcript_new();
    struct ending ending;
    GString *problem = g_string_new(NULL);

    print_text("Running make %s in %s", target, line->folder);
    words_add_all(command.words, (char *[]){ "make", "--", target, NULL });
    if (!process_run(&command, BUILD_SECONDS, &(struct observer){ keep_line, NULL, &output },
                     &ending, &error)) {
        g_string_assign(problem, error->message);
    } else if (ending.how != ENDING_EXITED || ending.status != 0) {
        g_autofree char *how = ending_describe(&ending);

        g_string_printf(problem, "make %s %s", target, how);
        transcript_quote(&output, problem);
    } else if (!line->target && !g_file_test(line->program, G_FILE_TEST_IS_EXECUTABLE)) {
        g_string_printf(problem, "make %s made no such program", target);
    }
    transcript_clear(&output);
    command_clear(&command);
    return g_string_free(problem, problem->len == 0);
}
