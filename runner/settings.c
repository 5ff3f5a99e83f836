#include "runner/settings.h"

#include "runner/text.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

/* Whether a variable steers the tests or an MPI, so that a rerun needs it too. */
static bool steers_run(const char *setting)
{
    static const char *const prefixes[] = { "MTEST_", "MPITEST_",  "MPIR_CVAR_", "MPICH_",
                                            "HYDRA_", "OMPI_MCA_", "I_MPI_",     "MV2_",
                                            "UCX_",   "FI_",       "LD_PRELOAD=" };

    for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++) {
        if (g_str_has_prefix(setting, prefixes[i]))
            return true;
    }
    return false;
}

static GPtrArray *steering_variables(void)
{
    g_auto(GStrv) environment = g_get_environ();
    GPtrArray *settings = words_new();

    for (char **setting = environment; *setting; setting++) {
        if (steers_run(*setting) && strchr(*setting, '='))
            words_add(settings, "%s", *setting);
    }
    return settings;
}

static const char *key_of(const struct flag *flag)
{
    return flag->name ? flag->name + 1 : flag->variables[0];
}

static char *absolute_value(const struct options *options, enum option option)
{
    g_autofree char *here = g_get_current_dir();
    const char *value = option_value(options, option);

    return flags[option].traits & PATH ? path_from(here, value) : g_strdup(value);
}

json_t *settings_value(const struct options *options)
{
    g_autofree char *folder = g_get_current_dir();
    g_autoptr(GPtrArray) environment = steering_variables();
    json_t *stored = json_object();

    for (int option = 0; option < OPTION_COUNT; option++) {
        const struct flag *flag = &flags[option];

        if (!(flag->traits & STORED) || !options->values[option])
            continue;

        g_autofree char *value = absolute_value(options, option);
        json_object_set_new(stored, key_of(flag),
                            flag->traits & REPEATS ? words_value(options->values[option])
                                                   : text_value(value));
    }
    set_text(stored, "folder", folder);
    json_object_set_new(stored, "environment", words_value(environment));
    return stored;
}

static void replace_variables(const json_t *stored)
{
    g_autoptr(GPtrArray) own = steering_variables();

    for (guint i = 0; i < own->len; i++) {
        *strchr(own->pdata[i], '=') = '\0';
        g_unsetenv(own->pdata[i]);
    }
    g_unsetenv("MPIEXEC");
    for (size_t i = 0; i < json_array_size(stored); i++) {
        g_auto(GStrv) parts = g_strsplit(text_at(stored, i), "=", 2);

        if (steers_run(text_at(stored, i)) && parts[1])
            g_setenv(parts[0], parts[1], TRUE);
    }
}

/* The paths on the command line start from where it was typed. */
static bool move_to(struct options *options, const char *folder, GError **error)
{
    g_autofree char *here = g_get_current_dir();
    g_autofree char *parent = options->results_parent;

    options->results_parent =
        strcmp(here, folder) == 0 ? g_strdup(parent) : path_from(here, parent);
    if (strcmp(here, folder) == 0)
        return true;
    for (int option = 0; option < OPTION_COUNT; option++) {
        if (options->values[option] && flags[option].traits & PATH) {
            g_autofree char *path = absolute_value(options, option);

            option_add(options, option, options->sources[option], path);
        }
    }
    if (chdir(folder) != 0)
        return set_error(error, "cannot enter %s, where the run was started: %s", folder,
                         g_strerror(errno));
    g_setenv("PWD", folder, TRUE);
    return true;
}

bool settings_restore(struct options *options, const json_t *stored, GError **error)
{
    const bool same_run = options->mode == OPTION_RESUME || options->mode == OPTION_CHECKTESTS;

    if (options->mode == OPTION_RESUME || options->mode == OPTION_RERUN_FAILED ||
        options->mode == OPTION_EXPLAIN) {
        if (!move_to(options, text_of(stored, "folder"), error))
            return false;
        replace_variables(json_object_get(stored, "environment"));
    }
    for (int option = 0; option < OPTION_COUNT; option++) {
        const struct flag *flag = &flags[option];
        const json_t *value = json_object_get(stored, key_of(flag));

        /* Files outside the folder may hold a later run's reports by now. */
        const bool keeps_own =
            same_run || (option == OPTION_BASELINE &&
                         (options->mode == OPTION_REPORT || options->mode == OPTION_EXPLAIN));

        if (!(flag->traits & STORED) || options->values[option] ||
            (flag->traits & OWN && !keeps_own))
            continue;
        if (json_is_string(value))
            option_add(options, option, key_of(flag), json_string_value(value));
        for (size_t i = 0; i < json_array_size(value); i++)
            option_add(options, option, key_of(flag), text_at(value, i));
    }
    return true;
}

static void append_flag(const struct flag *flag, const char *value, GString *command)
{
    g_autofree char *word = g_strconcat(flag->name, flag->value ? "=" : NULL, value, NULL);

    append_quoted(command, word);
}

void settings_append_flags(const struct options *options, unsigned with, unsigned without,
                           GString *command)
{
    for (int option = 0; option < OPTION_COUNT; option++) {
        const struct flag *flag = &flags[option];
        const GPtrArray *values = options->values[option];

        if (!values || !flag->name || (flag->traits & with) != with || flag->traits & without)
            continue;

        g_autofree char *last = absolute_value(options, option);
        for (guint i = 0; i < values->len; i++)
            append_flag(flag, i + 1 < values->len ? values->pdata[i] : last, command);
    }
}

GString *settings_start_command(const char *runner)
{
    g_autofree char *folder = g_get_current_dir();
    g_autoptr(GPtrArray) variables = steering_variables();
    GString *command = g_string_new("cd");

    append_quoted(command, folder);
    g_string_append(command, variables->len > 0 ? " && env" : " &&");
    for (guint i = 0; i < variables->len; i++)
        append_quoted(command, variables->pdata[i]);
    append_quoted(command, runner);
    return command;
}

char *settings_rerun_command(const struct options *options, const char *runner, const char *gpu)
{
    GString *command = settings_start_command(runner);
    struct options resolved = *options;

    resolved.values[OPTION_GPU] = NULL;
    append_flag(&flags[OPTION_GPU], gpu, command);
    settings_append_flags(&resolved, RERUN, 0, command);
    return g_string_free(command, FALSE);
}
