#include "runner/store/restore.h"

#include "runner/base/secrets.h"
#include "runner/base/text.h"
#include "runner/cli/known_choice.h"
#include "runner/store/results.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

/* A stored text as it holds here: the run's own folder may be gone. */
static char *as_from_here(const struct settings *stored, const char *text, bool is_command)
{
    const char *folder = stored->folder;
    g_autofree char *here = g_get_current_dir();
    /* In a command, a folder with blanks stands in quotes already. */
    g_autofree char *word = is_command && !strchr(folder, ' ') ? quoted(here) : g_strdup(here);

    return g_file_test(folder, G_FILE_TEST_IS_DIR) ? g_strdup(text)
                                                   : with_folder(text, folder, word);
}

static void restore_variable(const char *setting, char **own)
{
    g_auto(GStrv) parts = g_strsplit(setting, "=", 2);

    if (!variable_steers_run(setting) || !parts[1])
        return;

    const char *value = parts[1];
    const bool is_lost =
        strcmp(parts[0], "MTEST_SCRATCH") == 0 && *value && !g_file_test(value, G_FILE_TEST_IS_DIR);
    if (strcmp(value, SECRET_MASK) == 0 || is_lost)
        value = g_environ_getenv(own, parts[0]);
    if (value)
        g_setenv(parts[0], value, TRUE);
    else
        print_warning(is_lost ? "the run's %s is gone"
                              : "the run had %s, whose value is masked; it is not set here",
                      parts[0]);
}

static void replace_variables(const struct settings *stored)
{
    const GPtrArray *variables = stored->environment;
    g_auto(GStrv) environment = g_get_environ();
    g_autoptr(GPtrArray) own = steering_variables();

    for (guint i = 0; i < own->len; i++) {
        *strchr(own->pdata[i], '=') = '\0';
        if (strcmp(own->pdata[i], flags[OPTION_CORES].variables[0]) != 0)
            g_unsetenv(own->pdata[i]);
    }
    g_unsetenv("MPIEXEC");
    for (guint i = 0; i < variables->len; i++) {
        g_autofree char *setting =
            as_from_here(stored, variables->pdata[i],
                         g_str_has_prefix(variables->pdata[i], flags[OPTION_WRAPPER].variables[0]));

        restore_variable(setting, environment);
    }
}

/* The paths on the command line start from where it was typed. */
static bool move_to(struct options *options, const char *folder, GError **error)
{
    g_autofree char *here = g_get_current_dir();

    if (!g_file_test(folder, G_FILE_TEST_IS_DIR)) {
        print_warning("%s, where the run was started, is gone; this folder stands in for it",
                      folder);
        return true;
    }
    if (strcmp(here, folder) == 0)
        return true;

    g_autofree char *parent = options->results_parent;
    options->results_parent = path_from(here, parent);
    for (int option = 0; option < OPTION_COUNT; option++) {
        if (options->values[option] && flags[option].traits & PATH) {
            g_autofree char *path = option_absolute(options, option);

            option_add(options, option, options->sources[option], path);
        }
    }
    if (chdir(folder) != 0)
        return set_error(error, "cannot enter %s, where the run was started: %s", folder,
                         g_strerror(errno));
    g_setenv("PWD", folder, TRUE);
    return true;
}

/* The run's own copy stands in for files that are gone. */
static void restore_known(struct options *options, const char *value)
{
    g_auto(KnownChoice) choice = known_choice_parse(value);
    g_autofree char *copy =
        g_build_filename(option_value(options, options->mode), KNOWN_FILE, NULL);
    bool is_whole = true;

    for (guint i = 0; i < choice.files->len; i++)
        is_whole &= g_file_test(choice.files->pdata[i], G_FILE_TEST_EXISTS);
    if (!is_whole) {
        g_ptr_array_set_size(choice.files, 0);
        if (g_file_test(copy, G_FILE_TEST_EXISTS))
            words_add(choice.files, "%s", copy);
        else
            print_warning("the run's known-failures file %s is gone", value);
    }

    g_autofree char *text = known_choice_text(&choice);
    if (*text)
        option_add(options, OPTION_KNOWN, flag_key(&flags[OPTION_KNOWN]), text);
}

static void restore_option(struct options *options, enum option option,
                           const struct settings *stored)
{
    const char *key = flag_key(&flags[option]);
    g_autofree char *value = as_from_here(stored, settings_text(stored, option),
                                          option == OPTION_MPIEXEC || option == OPTION_WRAPPER);

    if (option == OPTION_BASELINE && !g_file_test(value, G_FILE_TEST_IS_DIR)) {
        print_warning("the run's baseline %s is gone, so nothing is compared with it", value);
        return;
    }
    if (option == OPTION_KNOWN && options->mode != OPTION_MERGE &&
        options->mode != OPTION_CHECKTESTS)
        restore_known(options, value);
    else
        option_add(options, option, key, value);
}

bool settings_restore(struct options *options, const struct settings *stored, GError **error)
{
    const bool same_run = options->mode == OPTION_RESUME || options->mode == OPTION_CHECKTESTS;

    if (options->mode == OPTION_RESUME || options->mode == OPTION_RERUN_FAILED ||
        options->mode == OPTION_EXPLAIN) {
        if (!move_to(options, stored->folder, error))
            return false;
        replace_variables(stored);
    }
    for (int option = 0; option < OPTION_COUNT; option++) {
        const struct flag *flag = &flags[option];
        const GPtrArray *values = stored->values[option];

        /* Files outside the folder may hold a later run's reports by now. */
        const bool keeps_own =
            same_run || (option == OPTION_BASELINE &&
                         (options->mode == OPTION_REPORT || options->mode == OPTION_EXPLAIN));

        if (!values || options->values[option] || (flag->traits & OWN && !keeps_own))
            continue;
        if (!(flag->traits & REPEATS))
            restore_option(options, option, stored);
        for (guint i = 0; flag->traits & REPEATS && i < values->len; i++)
            option_add(options, option, flag_key(flag), values->pdata[i]);
    }
    return true;
}
