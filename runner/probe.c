#include "runner/probe.h"

#include "runner/cell.h"
#include "runner/patience.h"
#include "runner/text.h"
#include "runner/transcript.h"

#include <string.h>

struct probe {
    struct platform *platform;
    unsigned ranks;
    bool limit_is_given;
    struct transcript output;
    char *fatal;
    char *open_cell;
    char *crash;
    char *gpu_failure; /* "ID: MESSAGE" of the first failed transfer of GPU memory */
    bool knows_simulated, finished, done;
    gint64 started;
    struct ending ending;
};

static const struct {
    const char *mpi, *advice;
} switches[] = {
    { "Open MPI", "use an Open MPI built with CUDA or ROCm, and for CUDA set "
                  "OMPI_MCA_opal_cuda_support=1" },
    { "Intel", "set I_MPI_OFFLOAD=1" },
    { "CRAY", "set MPICH_GPU_SUPPORT_ENABLED=1 and link the GTL library" },
    { "Cray", "set MPICH_GPU_SUPPORT_ENABLED=1 and link the GTL library" },
    { "MVAPICH2", "set MV2_USE_CUDA=1" },
    { "MPICH", "use an MPICH built for this GPU, with MPIR_CVAR_ENABLE_GPU=1" },
};

static const char *gpu_switch(const char *mpi)
{
    for (size_t i = 0; mpi && i < G_N_ELEMENTS(switches); i++) {
        if (strstr(mpi, switches[i].mpi))
            return switches[i].advice;
    }
    return "turn on this MPI's GPU support";
}

static void replace(char **text, const char *value)
{
    g_free(*text);
    *text = g_strdup(value);
}

static void read_info(struct probe *probe, const char *key, const char *value)
{
    if (strcmp(key, "mpi") == 0) {
        replace(&probe->platform->mpi, value);
    } else if (strcmp(key, "gpu") == 0) {
        replace(&probe->platform->gpu, value);
    } else if (strcmp(key, "claim") == 0) {
        replace(&probe->platform->claim, value);
    } else if (strcmp(key, "simulated") == 0) {
        probe->platform->simulated = strcmp(value, "false") != 0;
        probe->knows_simulated = true;
    }
}

/* To the MPI, the built-in device's memory is host memory. */
static bool tries_gpu_memory(const struct probe *probe, const char *id)
{
    return id && g_strcmp0(probe->platform->gpu, "sim") != 0 &&
           !(id_has_axis(id, "even=host") && id_has_axis(id, "odd=host"));
}

static void read_end(struct probe *probe, const char *const *fields)
{
    const char *id = fields[0], *status = fields[1], *message = fields[4];
    const double seconds = g_ascii_strtod(fields[3], NULL);
    struct platform *platform = probe->platform;

    if (platform->transfer_seconds == 0 || seconds < platform->transfer_seconds)
        platform->transfer_seconds = seconds;
    platform->launch_seconds = (double)(g_get_monotonic_time() - probe->started) / G_USEC_PER_SEC;
    /* Wrong data in host memory is for the matrix to report. */
    if (strcmp(status, "fail") == 0 && tries_gpu_memory(probe, id) && !probe->gpu_failure)
        probe->gpu_failure = g_strdup_printf("%s: %s", id, message);
    replace(&probe->open_cell, NULL);
}

static enum news read_line(const char *line, void *data)
{
    struct probe *probe = data;
    struct event event;

    if (!transcript_sift(&probe->output, line, &event))
        return NO_NEWS;

    const char *const *fields = event.fields;
    if (event.kind == EVENT_CRASH && !probe->crash)
        probe->crash = g_strdup(fields[2]);
    if (event.kind == EVENT_INFO)
        read_info(probe, fields[0], fields[1]);
    else if (event.kind == EVENT_RANK)
        platform_add_rank(probe->platform, probe->ranks, fields);
    else if (event.kind == EVENT_FATAL && !probe->fatal)
        probe->fatal = g_strdup(fields[0]);
    else if (event.kind == EVENT_BEGIN)
        replace(&probe->open_cell, fields[0]);
    else if (event.kind == EVENT_END)
        read_end(probe, fields);
    else if (event.kind == EVENT_CRASH || event.kind == EVENT_NOTE)
        transcript_add(&probe->output, fields[2]);
    else if (event.kind == EVENT_DONE)
        probe->done = true;
    if (event.kind == EVENT_FINISH) {
        probe->finished = true;
        if (!probe->limit_is_given)
            probe->ending.patience = patience_for_finish(probe->platform, HANG_IS_KNOWN);
    }
    return event.kind == EVENT_BEGIN || event.kind == EVENT_END ? PROGRESS : NO_NEWS;
}

static bool judge(const struct probe *probe, const struct ending *ending, const char *launcher,
                  GError **error)
{
    const struct platform *platform = probe->platform;
    g_autofree char *how = ending_describe(ending);
    g_autoptr(GString) message = g_string_new(NULL);

    if (ending->how == ENDING_STOPPED)
        return set_error(error, "the probe %s", how);
    if (probe->fatal)
        return set_error(error, "%s", probe->fatal);

    if (probe->gpu_failure || (!probe->done && tries_gpu_memory(probe, probe->open_cell))) {
        g_string_printf(message,
                        "%s does not take %s memory: ", platform->mpi ? platform->mpi : "this MPI",
                        platform->gpu);
        if (probe->gpu_failure)
            g_string_append(message, probe->gpu_failure);
        else if (probe->crash)
            g_string_append_printf(message, "%s: %s", probe->open_cell, probe->crash);
        else
            g_string_append_printf(message, "in %s the job %s", probe->open_cell, how);
        g_string_append_printf(message,
                               ".\nTo test GPU memory, %s. Otherwise use -gpu=sim, or leave that "
                               "kind out with -memtypes=.",
                               gpu_switch(platform->mpi));
    } else if (platform->gpu && probe->knows_simulated &&
               (probe->finished ||
                (probe->done && ending->how == ENDING_EXITED && ending->status == 0))) {
        /* Trouble in MPI_Finalize is for the matrix to report. */
        return true;
    } else {
        g_string_printf(message,
                        "a trial job did not work: %s %s%s.\nCheck that this launcher "
                        "works here and belongs to the MPI of this build; -mpiexec= names another.",
                        launcher, how, probe->done ? "" : " before the job was done");
        transcript_quote(&probe->output, message);
    }
    return set_error(error, "%s", message->str);
}

bool probe_platform(struct platform *platform, struct launcher *launcher,
                    const struct list_line *profile, const struct suite *suite, bool has_matrix,
                    GError **error)
{
    const struct options *options = launcher->options;
    const bool is_first = !platform->gpu;

    if (!has_matrix && (strcmp(options->gpu, "sim") == 0 || strcmp(options->gpu, "none") == 0)) {
        replace(&platform->gpu, options->gpu);
        platform->simulated = strcmp(options->gpu, "sim") == 0;
        return true;
    }
    if (!g_file_test(suite->probe, G_FILE_TEST_IS_EXECUTABLE))
        return set_error(error, "%s is missing: run make", suite->probe);

    struct list_line *line = list_line_new(suite->probe, "probe", "");
    line->ranks = !launcher->words || options->most_ranks == 1 ? 1 : 2;
    if (launcher->scratch)
        words_add(line->environment, "MTEST_SCRATCH_TO_CHECK=%s", launcher->scratch);

    struct command command = launcher_command(launcher, line, profile, NULL);
    struct probe probe = { .platform = platform,
                           .ranks = line->ranks,
                           .limit_is_given = options->limit_is_given,
                           .output = transcript_new(),
                           .started = g_get_monotonic_time() };

    words_add(command.words, "-events");
    words_add(command.words, "-np=%u", line->ranks);
    words_add(command.words, "-gpu=%s", options->gpu);
    /* Plain programs may never hand the MPI a GPU buffer. */
    words_add(command.words, "-memtypes=%s", has_matrix ? options->memtypes : "host");
    bool ok = process_run(&command, list_line_time_limit(line, options),
                          &(struct observer){ read_line, NULL, &probe }, &probe.ending, error) &&
              judge(&probe, &probe.ending, command.words->pdata[0], error);
    if (!ok && *profile->name)
        g_prefix_error(error, "profile %s: ", profile->name);
    if (ok && is_first && platform->simulated && strcmp(options->gpu, "auto") == 0)
        print_text("No GPU was found, so the software device stands in (-gpu=%s).", platform->gpu);

    g_free(probe.fatal);
    g_free(probe.crash);
    g_free(probe.open_cell);
    g_free(probe.gpu_failure);
    transcript_clear(&probe.output);
    command_clear(&command);
    list_line_free(line);
    return ok;
}
