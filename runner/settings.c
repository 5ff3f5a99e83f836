#include "runner/settings.h"

#include "runner/journal.h"
#include "runner/secrets.h"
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
    g_autoptr(GPtrArray) variables = steering_variables(), environment = words_new();
    json_t *stored = json_object();

    for (guint i = 0; i < variables->len; i++)
        g_ptr_array_add(environment, secret_masked(variables->pdata[i]));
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

/* With `to` in place of the folder `from`, wherever a path begins with that. */
static char *with_folder(const char *text, const char *from, const char *to)
{
    g_autofree char *escaped = g_regex_escape_string(from, -1);
    g_autofree char *pattern = g_strdup_printf("(?<![\\w/.-])%s(?![\\w.-])", escaped);
    g_autoptr(GRegex) regex = *from ? g_regex_new(pattern, G_REGEX_RAW, 0, NULL) : NULL;

    return regex ? g_regex_replace_literal(regex, text, -1, 0, to, 0, NULL) : g_strdup(text);
}

/* A stored text as it holds here: the run's own folder may be gone. */
static char *as_from_here(const json_t *stored, const char *text, bool is_command)
{
    const char *folder = text_of(stored, "folder");
    g_autofree char *here = g_get_current_dir();
    /* In a command, a folder with blanks stands in quotes already. */
    g_autofree char *word = is_command && !strchr(folder, ' ') ? quoted(here) : g_strdup(here);

    return g_file_test(folder, G_FILE_TEST_IS_DIR) ? g_strdup(text)
                                                   : with_folder(text, folder, word);
}

static void restore_variable(const char *setting, char **own)
{
    g_auto(GStrv) parts = g_strsplit(setting, "=", 2);

    if (!steers_run(setting) || !parts[1])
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

static void replace_variables(const json_t *stored)
{
    const json_t *variables = json_object_get(stored, "environment");
    g_auto(GStrv) environment = g_get_environ();
    g_autoptr(GPtrArray) own = steering_variables();

    for (guint i = 0; i < own->len; i++) {
        *strchr(own->pdata[i], '=') = '\0';
        if (strcmp(own->pdata[i], flags[OPTION_CORES].variables[0]) != 0)
            g_unsetenv(own->pdata[i]);
    }
    g_unsetenv("MPIEXEC");
    for (size_t i = 0; i < json_array_size(variables); i++) {
        g_autofree char *setting = as_from_here(
            stored, text_at(variables, i),
            g_str_has_prefix(text_at(variables, i), flags[OPTION_WRAPPER].variables[0]));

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

static void restore_option(struct options *options, enum option option, const json_t *stored)
{
    const char *key = key_of(&flags[option]);
    g_autofree char *value = as_from_here(stored, text_of(stored, key),
                                          option == OPTION_MPIEXEC || option == OPTION_WRAPPER);

    if (option == OPTION_BASELINE && !g_file_test(value, G_FILE_TEST_IS_DIR)) {
        print_warning("the run's baseline %s is gone, so nothing is compared with it", value);
        return;
    }
    if (option == OPTION_KNOWN && !g_file_test(value, G_FILE_TEST_EXISTS) &&
        options->mode != OPTION_MERGE && options->mode != OPTION_CHECKTESTS) {
        g_free(value);
        value = g_build_filename(option_value(options, options->mode), KNOWN_FILE, NULL);
        if (!g_file_test(value, G_FILE_TEST_EXISTS)) {
            print_warning("the run's known-failures file %s is gone", text_of(stored, key));
            return;
        }
    }
    option_add(options, option, key, value);
}

bool settings_restore(struct options *options, const json_t *stored, GError **error)
{
    const bool same_run = options->mode == OPTION_RESUME || options->mode == OPTION_CHECKTESTS;

    if (options->mode == OPTION_RESUME || options->mode == OPTION_RERUN_FAILED ||
        options->mode == OPTION_EXPLAIN) {
        if (!move_to(options, text_of(stored, "folder"), error))
            return false;
        replace_variables(stored);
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
            restore_option(options, option, stored);
        for (size_t i = 0; i < json_array_size(value); i++)
            option_add(options, option, key_of(flag), text_at(value, i));
    }
    return true;
}

/* Schedulers and CI systems set these anew for each job. */
static bool is_of_one_job(const char *setting)
{
    return g_regex_match_simple("^[^=]*(_SCRATCH|_LOG|_STOPTEST|_BATCHDIR|_CORE_FILES|_HOST_?FILE|_"
                                "JOB_?ID|_TMPDIR|_tmpdir_base)=",
                                setting, G_REGEX_RAW, 0);
}

/* Name -> value, of all that decides how a run's cells fare. */
static json_t *conditions_of(const json_t *stored)
{
    const json_t *variables = json_object_get(stored, "environment");
    json_t *conditions = json_object();

    for (const struct flag *flag = flags; flag < flags + OPTION_COUNT; flag++) {
        const json_t *value = json_object_get(stored, key_of(flag));
        /* Jobs may have their checkouts in different places. */
        g_autofree char *text =
            with_folder(text_of(stored, key_of(flag)), text_of(stored, "folder"), ".");

        if (json_is_string(value) && flag->traits & DECIDES)
            set_text(conditions, flag->name ? flag->name : flag->variables[0], text);
    }
    for (size_t i = 0; i < json_array_size(variables); i++) {
        g_autofree char *masked = secret_masked(text_at(variables, i));
        g_autofree char *setting = with_folder(masked, text_of(stored, "folder"), ".");
        g_auto(GStrv) parts = g_strsplit(setting, "=", 2);

        if (parts[0] && !is_of_one_job(setting))
            set_text(conditions, parts[0], parts[1]);
    }
    return conditions;
}

static char *key_not_in(json_t *one, const json_t *other)
{
    for (void *entry = json_object_iter(one); entry; entry = json_object_iter_next(one, entry)) {
        if (!json_equal(json_object_iter_value(entry),
                        json_object_get(other, json_object_iter_key(entry))))
            return g_strdup(json_object_iter_key(entry));
    }
    return NULL;
}

char *settings_difference(const json_t *one, const json_t *other)
{
    g_autoptr(json_t) ones = conditions_of(one), others = conditions_of(other);
    char *name = key_not_in(ones, others);

    return name ? name : key_not_in(others, ones);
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
    /* The command inherits a secret from the shell that runs it. */
    for (guint i = 0; i < variables->len; i++) {
        if (!is_secret(variables->pdata[i]))
            append_quoted(command, variables->pdata[i]);
    }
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
