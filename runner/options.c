#include "runner/options.h"

#include "gpu/gpu.h"
#include "mtest/protocol.h"
#include "runner/text.h"

#include <string.h>

#define DEFAULT_TIMEOUT 180

const char options_help[] =
    "Usage: runtests [OPTION...]\n"
    "Runs MPI tests on every pair of memory kinds. Options take one dash or two.\n"
    "\n"
    "  -tests=LIST[,LIST]     the lists to run (testlist)\n"
    "  -gpu=NAME              auto, real, cuda, hip, ze, sim or none; also MTEST_GPU\n"
    "  -memtypes=KIND[,KIND]  of host, reg_host, device, managed; also MTEST_MEMTYPES\n"
    "  -level=LEVEL           smoke, standard or full (standard)\n"
    "  -only=GLOB -skip=GLOB  select cells by id; repeatable; * also matches /\n"
    "  -list                  print the selected ids and run nothing\n"
    "  -seed=N                the seed of all test data (" G_STRINGIFY(
        MTEST_DEFAULT_SEED) ")\n"
                            "  -results=DIR           where results go (a new folder under "
                            "results/)\n"
                            "  -known=FILE            failures that do not fail the run\n"
                            "  -mpiexec=COMMAND       the launcher; also MPIEXEC\n"
                            "  -help -version\n"
                            "\n"
                            "  MPITEST_TIMEOUT          seconds for one cell or one plain program "
                            "(" G_STRINGIFY(
                                DEFAULT_TIMEOUT) ")\n"
                                                 "  MPITEST_PROGRAM_WRAPPER  words to put before "
                                                 "each program, such as valgrind\n"
                                                 "\n"
                                                 "Exit status: 0 nothing failed that was not "
                                                 "known, 1 failures, 2 no verdict,\n"
                                                 "128 + signal interrupted.";

enum option {
    OPTION_TESTS,
    OPTION_GPU,
    OPTION_MEMTYPES,
    OPTION_LEVEL,
    OPTION_ONLY,
    OPTION_SKIP,
    OPTION_SEED,
    OPTION_RESULTS,
    OPTION_KNOWN,
    OPTION_MPIEXEC,
    OPTION_LIST, /* from here on they take no value */
    OPTION_HELP,
    OPTION_VERSION,
    OPTION_COUNT
};

static const char *const option_names[OPTION_COUNT + 1] = {
    [OPTION_TESTS] = "-tests",     [OPTION_GPU] = "-gpu",         [OPTION_MEMTYPES] = "-memtypes",
    [OPTION_LEVEL] = "-level",     [OPTION_ONLY] = "-only",       [OPTION_SKIP] = "-skip",
    [OPTION_SEED] = "-seed",       [OPTION_RESULTS] = "-results", [OPTION_KNOWN] = "-known",
    [OPTION_MPIEXEC] = "-mpiexec", [OPTION_LIST] = "-list",       [OPTION_HELP] = "-help",
    [OPTION_VERSION] = "-version",
};

static const char *variable(const char *name)
{
    const char *value = g_getenv(name);

    return value && *value ? value : NULL;
}

static bool read_argument(struct options *options, const char *argument, const char **values,
                          GError **error)
{
    const char *start = argument + (g_str_has_prefix(argument, "--") ? 1 : 0);
    const char *equals = strchr(start, '=');
    g_autofree char *name = g_strndup(start, strcspn(start, "="));
    int option = OPTION_HELP;

    if (strcmp(name, "-h") != 0 && !choose_word("option", name, option_names, &option, error))
        return false;
    if (option >= OPTION_LIST && equals)
        return set_error(error, "%s takes no value", name);
    if (option < OPTION_LIST && (!equals || !equals[1]))
        return set_error(error, "%s needs a value: %s=VALUE", name, name);

    values[option] = equals ? equals + 1 : "";
    if (option == OPTION_ONLY || option == OPTION_SKIP)
        words_add(option == OPTION_ONLY ? options->only : options->skip, "%s", values[option]);
    return true;
}

/* In a fixed order and spelling, so that equal choices give equal runs. Null means all kinds. */
static char *normalize_kinds(const char *text, GError **error)
{
    const char *names[GPU_MATRIX_KIND_COUNT + 1] = { NULL };
    bool wanted[GPU_MATRIX_KIND_COUNT] = { false };
    g_auto(GStrv) words = g_strsplit(text ? text : "", ",", -1);

    for (int kind = 0; kind < GPU_MATRIX_KIND_COUNT; kind++)
        names[kind] = gpu_kind_name(kind);
    for (char **word = words; *word; word++) {
        enum gpu_kind kind;

        if (!gpu_kind_parse(g_strstrip(*word), &kind) || gpu_kind_relative(kind) != kind) {
            choose_word("memory kind", *word, names, NULL, error);
            return NULL;
        }
        wanted[kind] = true;
    }
    GString *kinds = g_string_new(NULL);
    for (int kind = 0; kind < GPU_MATRIX_KIND_COUNT; kind++) {
        if (wanted[kind] || !text)
            g_string_append_printf(kinds, "%s%s", kinds->len ? "," : "", names[kind]);
    }
    return g_string_free(kinds, FALSE);
}

static const char *either(const char *value, const char *fallback)
{
    return value ? value : fallback;
}

static bool interpret(struct options *options, const char *const *values, GError **error)
{
    static const char *const levels[] = { "smoke", "standard", "full", NULL };
    const char *timeout = variable("MPITEST_TIMEOUT");
    const char *seed = values[OPTION_SEED];

    options->lists = g_strsplit(either(values[OPTION_TESTS], "testlist"), ",", -1);
    options->gpu = either(values[OPTION_GPU],
                          either(variable("MTEST_GPU"), either(gpu_configured_default(), "auto")));
    options->level = either(values[OPTION_LEVEL], "standard");
    options->results = values[OPTION_RESULTS];
    options->known = values[OPTION_KNOWN];
    options->mpiexec = either(values[OPTION_MPIEXEC], variable("MPIEXEC"));
    options->wrapper = variable("MPITEST_PROGRAM_WRAPPER");
    options->memtypes =
        normalize_kinds(either(values[OPTION_MEMTYPES], variable("MTEST_MEMTYPES")), error);
    if (!options->memtypes) {
        g_prefix_error(error, "%s: ", values[OPTION_MEMTYPES] ? "-memtypes" : "MTEST_MEMTYPES");
        return false;
    }
    if (g_strv_contains((const char *const *)options->lists, ""))
        return set_error(error, "-tests=%s holds an empty name", values[OPTION_TESTS]);
    return choose_word(values[OPTION_GPU] ? "-gpu" : "MTEST_GPU", options->gpu, gpu_choices(), NULL,
                       error) &&
           choose_word("-level", options->level, levels, NULL, error) &&
           (!seed || parse_number("-seed", seed, 0, G_MAXINT64, &options->seed, error)) &&
           (!timeout ||
            parse_number("MPITEST_TIMEOUT", timeout, 1, MAX_SECONDS, &options->timeout, error));
}

bool options_parse(struct options *options, char *const *arguments, GError **error)
{
    const char *values[OPTION_COUNT] = { NULL };

    *options = (struct options){
        .only = words_new(),
        .skip = words_new(),
        .seed = MTEST_DEFAULT_SEED,
        .timeout = DEFAULT_TIMEOUT,
    };
    for (; *arguments; arguments++) {
        if (!read_argument(options, *arguments, values, error))
            return false;
    }
    options->list = values[OPTION_LIST];
    options->help = values[OPTION_HELP];
    options->version = values[OPTION_VERSION];
    return options->help || options->version || interpret(options, values, error);
}

void options_clear(struct options *options)
{
    g_strfreev(options->lists);
    g_free(options->memtypes);
    g_ptr_array_unref(options->only);
    g_ptr_array_unref(options->skip);
}

static void add_matrix_settings(const struct options *options, const char *gpu, GPtrArray *words)
{
    words_add(words, "-gpu=%s", gpu);
    words_add(words, "-level=%s", options->level);
    words_add(words, "-seed=%" G_GUINT64_FORMAT, options->seed);
    words_add(words, "-memtypes=%s", options->memtypes);
}

void options_for_program(const struct options *options, const char *gpu, unsigned ranks,
                         GPtrArray *words)
{
    words_add(words, "-events");
    words_add(words, "-np=%u", ranks);
    add_matrix_settings(options, gpu, words);
}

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

char *options_rerun_command(const struct options *options, const char *runner, const char *gpu)
{
    g_autofree char *folder = g_get_current_dir();
    g_autofree char *lists = g_strjoinv(",", options->lists);
    g_auto(GStrv) environment = g_get_environ();
    g_autoptr(GPtrArray) words = words_new();
    GString *command = g_string_new("cd");

    for (char **setting = environment; *setting; setting++) {
        if (steers_run(*setting))
            words_add(words, "%s", *setting);
    }
    if (words->len > 0)
        g_ptr_array_insert(words, 0, g_strdup("env"));
    words_add(words, "%s", runner);
    words_add(words, "-tests=%s", lists);
    add_matrix_settings(options, gpu, words);
    if (options->mpiexec)
        words_add(words, "-mpiexec=%s", options->mpiexec);

    append_quoted(command, folder);
    g_string_append(command, " &&");
    for (guint i = 0; i < words->len; i++)
        append_quoted(command, words->pdata[i]);
    return g_string_free(command, FALSE);
}
