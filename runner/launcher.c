#include "runner/launcher.h"

#include "config.h"
#include "runner/descendants.h"
#include "runner/text.h"

#include <string.h>
#include <unistd.h>

#define VERSION_SECONDS 20

static enum news read_version(const char *line, void *data)
{
    struct launcher *launcher = data;

    if (strstr(line, "(Open MPI)") || strstr(line, "(OpenRTE)") || strstr(line, "open-mpi.org"))
        launcher->is_open_mpi = true;
    if (g_str_has_prefix(line, "slurm"))
        launcher->is_srun = true;
    if (strstr(line, "Intel(R) MPI"))
        launcher->is_intel = true;
    return NO_NEWS;
}

static bool ask_for_version(struct launcher *launcher, GError **error)
{
    struct command command = command_new(".", NULL);
    struct ending ending;

    words_add_all(command.words, launcher->words);
    words_add(command.words, "--version");
    bool ok = process_run(&command, MIN(VERSION_SECONDS, launcher->options->timeout),
                          &(struct observer){ read_version, NULL, launcher }, &ending, error);
    command_clear(&command);
    return ok;
}

static bool find_launcher(struct launcher *launcher, GError **error)
{
    const struct options *options = launcher->options;
    const char *given = option_value(options, OPTION_MPIEXEC);
    const char *command = given ? given : MEMTRIX_MPIEXEC[0] ? MEMTRIX_MPIEXEC : "mpiexec";
    const bool runs_later = options->mode == OPTION_BATCH;

    if (option_value(options, OPTION_SINGLETON))
        return true;
    launcher->words =
        parse_command("no launcher (name one with -mpiexec=)", command, runs_later ? NULL : error);
    if (launcher->words)
        return ask_for_version(launcher, error);
    /* A script may run where the launcher is. */
    return runs_later && g_shell_parse_argv(command, NULL, &launcher->words, error);
}

bool launcher_open(struct launcher *launcher, const struct options *options,
                   const struct suite *suite, GError **error)
{
    const char *wrapper = option_value(options, OPTION_WRAPPER);

    launcher->options = options;
    launcher->announced = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    launcher->cores = count_cores();
    launcher->yield_library = suite->yield_library;
    if (!find_launcher(launcher, error) || !face_open(&launcher->face, options->gpu, suite, error))
        return false;
    if (wrapper)
        launcher->wrapper = parse_command("MPITEST_PROGRAM_WRAPPER", wrapper, error);
    return !wrapper || launcher->wrapper;
}

void launcher_clear(struct launcher *launcher)
{
    face_clear(&launcher->face);
    g_free(launcher->scratch);
    g_strfreev(launcher->words);
    g_strfreev(launcher->wrapper);
    if (launcher->announced)
        g_hash_table_unref(launcher->announced);
}

static void announce(struct launcher *launcher, const char *reason, const GString *changes)
{
    if (changes->len > 0 && g_hash_table_add(launcher->announced, g_strdup(changes->str)))
        print_text("%s:%s", reason, changes->str);
}

static bool mentions(const struct command *command, const char *text)
{
    for (guint i = 1; i < command->words->len; i++) {
        if (strstr(command->words->pdata[i], text))
            return true;
    }
    return false;
}

static void set_unless_set(struct command *command, const char *name, GString *changes)
{
    if (g_environ_getenv(command->environment, name))
        return;
    command->environment = g_environ_setenv(command->environment, name, "1", FALSE);
    g_string_append_printf(changes, " %s=1", name);
}

static void preload(struct command *command, const char *library, GString *changes)
{
    const char *own = g_environ_getenv(command->environment, "LD_PRELOAD");
    g_autofree char *all = own && *own ? g_strconcat(own, ":", library, NULL) : g_strdup(library);

    command->environment = g_environ_setenv(command->environment, "LD_PRELOAD", all, TRUE);
    g_string_append_printf(changes, " LD_PRELOAD=%s", all);
}

/* A spinning rank keeps its core for a whole time slice, while the rank it waits for has none. */
static void make_ranks_yield(struct launcher *launcher, struct command *command, bool plain)
{
    g_autoptr(GString) changes = g_string_new(NULL);
    g_autofree char *reason = g_strdup_printf(
        "More ranks than the %u cores here, so waiting ranks will yield", launcher->cores);

    set_unless_set(command, "MTEST_YIELD", changes);
    if (g_strcmp0(g_environ_getenv(command->environment, "MTEST_YIELD"), "1") != 0)
        return;
    if (!launcher->is_open_mpi &&
        !(launcher->is_srun && strcmp(MEMTRIX_MPI_FLAVOR, "openmpi") == 0)) {
        set_unless_set(command, "MPIR_CVAR_CH4_PROGRESS_THROTTLE", changes);
        set_unless_set(command, "MPIR_CVAR_CH4_PROGRESS_THROTTLE_NO_PROGRESS_COUNT", changes);
    } else if (!mentions(command, "mpi_yield_when_idle")) {
        set_unless_set(command, "OMPI_MCA_mpi_yield_when_idle", changes);
    }
    /* LD_PRELOAD has no way to quote a blank or a colon. */
    if (plain && g_file_test(launcher->yield_library, G_FILE_TEST_EXISTS) &&
        !strpbrk(launcher->yield_library, " :"))
        preload(command, launcher->yield_library, changes);
    announce(launcher, reason, changes);
}

static void use_face(struct launcher *launcher, struct command *command)
{
    g_autoptr(GString) changes = g_string_new(NULL);

    face_apply(&launcher->face, command, changes);
    if (launcher->is_intel)
        set_unless_set(command, "I_MPI_OFFLOAD", changes);
    if ((launcher->is_open_mpi || strcmp(MEMTRIX_MPI_FLAVOR, "openmpi") == 0) &&
        strcmp(launcher->face.kind->backend, "cuda") == 0 &&
        !mentions(command, "opal_cuda_support"))
        set_unless_set(command, "OMPI_MCA_opal_cuda_support", changes);
    announce(launcher, "For the software GPU", changes);
}

static bool has_variable_ending(const struct command *command, const char *ending)
{
    g_autofree char *assignment = g_strconcat(ending, "=", NULL);

    for (char **setting = command->environment; *setting; setting++) {
        if (strstr(*setting, assignment))
            return true;
    }
    return false;
}

static void add_open_mpi_options(struct launcher *launcher, struct command *command, bool crowded)
{
    g_autoptr(GString) options = g_string_new(NULL);

    /* Open MPI counts cores, not hardware threads, so it may feel crowded when we do not. */
    if (!mentions(command, "oversubscribe") && !mentions(command, "OVERSUBSCRIBE") &&
        !has_variable_ending(command, "_oversubscribe") &&
        !has_variable_ending(command, "_mapping_policy"))
        g_string_append(options, " --oversubscribe");
    if (crowded && !mentions(command, "-bind-to") &&
        !has_variable_ending(command, "_binding_policy"))
        g_string_append(options, " --bind-to none");
    if (geteuid() == 0 && !mentions(command, "-allow-run-as-root"))
        g_string_append(options, " --allow-run-as-root");

    g_auto(GStrv) words = split_words(options->str);
    words_add_all(command->words, words);
    announce(launcher, "Adding to Open MPI's launcher", options);
}

/* Open MPI hands ranks on other nodes only its own variables, and those named with -x. */
static void export_variables(struct command *command)
{
    for (char **setting = command->environment; *setting; setting++) {
        g_autofree char *name = g_strndup(*setting, strcspn(*setting, "="));

        if (g_str_has_prefix(name, "MTEST_") || g_str_has_prefix(name, "MPITEST_") ||
            (command_changes(*setting) && !g_str_has_prefix(name, "OMPI_"))) {
            words_add(command->words, "-x");
            words_add(command->words, "%s", name);
        }
    }
}

/* srun would leave the other ranks waiting for one that died, and an allocation may export nothing.
 */
static void add_srun_options(struct launcher *launcher, struct command *command)
{
    g_autoptr(GString) options = g_string_new(NULL);

    if (!mentions(command, "--kill-on-bad-exit") && !mentions(command, "-K"))
        g_string_append(options, " --kill-on-bad-exit");
    if (!mentions(command, "--export"))
        g_string_append(options, " --export=ALL");

    g_auto(GStrv) words = split_words(options->str);
    words_add_all(command->words, words);
    announce(launcher, "Adding to srun", options);
}

/* Adds an option's words, with `number` in place of each `mark`. */
static void add_pattern(struct command *command, const char *pattern, const char *mark,
                        guint64 number)
{
    g_autofree char *digits = g_strdup_printf("%" G_GUINT64_FORMAT, number);
    g_auto(GStrv) parts = g_strsplit(pattern ? pattern : "", mark, -1);
    g_autofree char *text = g_strjoinv(digits, parts);
    g_auto(GStrv) words = split_words(text);

    words_add_all(command->words, words);
}

static void add_users_options(const struct launcher *launcher, const struct list_line *line,
                              bool plain, struct command *command)
{
    const struct options *options = launcher->options;
    const char *common = option_value(options, OPTION_MPIEXECARG);
    const char *per_node = option_value(options, OPTION_PPNARG);

    if (!per_node)
        per_node = launcher->is_srun       ? "--ntasks-per-node=%d"
                   : launcher->is_open_mpi ? "-N %d"
                                           : "-ppn %d";
    if (options->ranks_per_node > 0)
        add_pattern(command, per_node, "%d", MIN(options->ranks_per_node, line->ranks));
    /* A matrix program's limit is for each cell, which no launcher knows. */
    if (plain) {
        add_pattern(command, option_value(options, OPTION_TIMELIMITARG), "%d",
                    list_line_time_limit(line, options));
        add_pattern(command, option_value(options, OPTION_TIMEOUTARG), "<SEC>",
                    list_line_time_limit(line, options));
    }

    g_auto(GStrv) words = split_words(common && !line->replaces_launcher_arguments ? common : "");
    words_add_all(command->words, words);
    words_extend(command->words, line->launcher_arguments);
}

struct command launcher_command(struct launcher *launcher, const struct list_line *line,
                                const struct list_line *profile, const GPtrArray *settings)
{
    g_autoptr(GPtrArray) all_settings = words_new();
    bool crowded = line->ranks > launcher->cores;

    if (launcher->scratch)
        words_add(all_settings, "MTEST_SCRATCH=%s", launcher->scratch);
    if (settings)
        words_extend(all_settings, settings);
    words_extend(all_settings, profile->environment);
    words_extend(all_settings, line->environment);

    struct command command = command_new(line->folder, all_settings);
    if (launcher->words) {
        words_add_all(command.words, launcher->words);
        words_add(command.words, "-n");
        words_add(command.words, "%u", line->ranks);
        words_extend(command.words, profile->launcher_arguments);
        add_users_options(launcher, line, settings != NULL, &command);
    }
    if (launcher->face.kind)
        use_face(launcher, &command);
    if (crowded)
        make_ranks_yield(launcher, &command, settings != NULL);
    if (launcher->is_open_mpi) {
        /* Launches side by side would all bind to the first cores. */
        add_open_mpi_options(launcher, &command, crowded || launcher->options->jobs > 1);
        export_variables(&command);
    }
    if (launcher->is_srun)
        add_srun_options(launcher, &command);
    words_add_all(command.words, launcher->wrapper);
    words_add(command.words, "%s", line->program);
    words_extend(command.words, line->arguments);
    return command;
}
