#include "runner/store/rerun.h"

#include "runner/base/secrets.h"
#include "runner/base/text.h"
#include "runner/store/settings.h"

static void append_flag(const struct flag *flag, const char *value, GString *command)
{
    g_autofree char *word = g_strconcat(flag->name, flag->value ? "=" : NULL, value, NULL);

    append_quoted(command, word);
}

void rerun_append_flags(const struct options *options, unsigned with, unsigned without,
                        GString *command)
{
    for (int option = 0; option < OPTION_COUNT; option++) {
        const struct flag *flag = &flags[option];
        const GPtrArray *values = options->values[option];

        if (!values || !flag->name || (flag->traits & with) != with || flag->traits & without)
            continue;

        g_autofree char *last = option_absolute(options, option);
        for (guint i = 0; i < values->len; i++)
            append_flag(flag, i + 1 < values->len ? values->pdata[i] : last, command);
    }
}

GString *rerun_start(const char *runner)
{
    g_autofree char *folder = g_get_current_dir();
    g_autoptr(GPtrArray) variables = steering_variables();
    GString *command = g_string_new("cd");

    append_quoted(command, folder);
    g_string_append(command, variables->len > 0 ? " && env" : " &&");
    /* The command inherits a secret from the shell that runs it. */
    for (guint i = 0; i < variables->len; i++) {
        if (!is_secret(variables->pdata[i]))
            append_quoted(command, variables->pdata[i]);
    }
    append_quoted(command, runner);
    return command;
}

char *rerun_command(const struct options *options, const char *runner, const char *gpu)
{
    GString *command = rerun_start(runner);
    struct options resolved = *options;

    resolved.values[OPTION_GPU] = NULL;
    append_flag(&flags[OPTION_GPU], gpu, command);
    rerun_append_flags(&resolved, RERUN, 0, command);
    return g_string_free(command, FALSE);
}
