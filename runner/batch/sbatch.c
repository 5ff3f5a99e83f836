#include "runner/batch/sbatch.h"

#include "runner/base/text.h"
#include "runner/store/rerun.h"

static GString *start_script(const char *folder, const char *directives)
{
    g_autofree char *word = g_shell_quote(folder);
    GString *script = g_string_new(NULL);

    g_string_printf(script, "#!/bin/sh\n%sfolder=%s\n", directives, word);
    return script;
}

static GString *array_script(const struct plan *plan, const struct options *options,
                             const char *runner, const char *folder)
{
    g_autoptr(GString) start = rerun_start(runner);
    unsigned ranks = 2;

    for (guint i = 0; i < plan->jobs->len; i++)
        ranks = MAX(ranks, ((struct job *)plan->jobs->pdata[i])->ranks);

    g_autofree char *directives =
        g_strdup_printf("#SBATCH --job-name=memtrix\n#SBATCH --array=1-%" G_GUINT64_FORMAT
                        "\n#SBATCH --ntasks=%u\n#SBATCH --output=shard-%%a.out\n",
                        options->shards, ranks);
    g_autoptr(GString) budget = g_string_new(NULL);
    GString *script = start_script(folder, directives);

    if (options->budget > 0)
        g_string_printf(budget, " -budget=%" G_GUINT64_FORMAT "s", options->budget);
    g_string_append_printf(
        script,
        "results=$folder/shard-$SLURM_ARRAY_TASK_ID\n"
        "# A job that was requeued goes on where it stopped.\n"
        "if [ -f \"$results/run.json\" ]; then\n    %s -resume=\"$results\"%s\nelse\n    %s",
        start->str, budget->str, start->str);
    if (!option_value(options, OPTION_MPIEXEC))
        g_string_append(script, " -mpiexec=srun");
    rerun_append_flags(options, STORED, OWN, script);
    g_string_append_printf(script,
                           "%s -shard=\"$SLURM_ARRAY_TASK_ID\"/%" G_GUINT64_FORMAT
                           " -results=\"$results\"\nfi\n",
                           budget->str, options->shards);
    return script;
}

static GString *merge_script(const struct options *options, const char *runner, const char *folder)
{
    GString *script =
        start_script(folder, "#SBATCH --job-name=memtrix-merge\n#SBATCH --output=merge.out\n");

    g_string_append(script, "cd \"$folder\" && exec");
    append_quoted(script, runner);
    rerun_append_flags(options, REPORTS, 0, script);
    g_string_append_printf(
        script, " -results=merged -merge=\"$(seq -s , -f shard-%%.0f %" G_GUINT64_FORMAT ")\"\n",
        options->shards);
    return script;
}

static GString *submit_script(const char *folder)
{
    GString *script = start_script(
        folder,
        "# Submits the shards, waits for them and for their merge, and exits with its verdict.\n"
        "# Its arguments go to sbatch, such as --nodes=2 --gpus-per-node=1 --time=1:00:00.\n");

    g_string_append(script, "cd \"$folder\" || exit 2\n"
                            "array=$(sbatch --parsable \"$@\" array.sbatch) || exit 2\n"
                            "sbatch --wait \"$@\" --nodes=1 --ntasks=1 "
                            "--dependency=\"afterany:${array%%;*}\" merge.sbatch\n"
                            "verdict=$?\n"
                            "cat merge.out || exit 2\n"
                            "exit $verdict\n");
    return script;
}

bool sbatch_write(const struct plan *plan, const struct options *options, const struct suite *suite,
                  GError **error)
{
    const char *given = option_value(options, OPTION_RESULTS);
    g_autofree char *here = g_get_current_dir();

    if (!given)
        return set_error(error,
                         "-sbatch needs -results=DIR, on a file system that all nodes share");

    g_autofree char *folder = path_from(here, given);
    g_autofree char *array_path = g_build_filename(folder, "array.sbatch", NULL);
    g_autofree char *merge_path = g_build_filename(folder, "merge.sbatch", NULL);
    g_autofree char *submit_path = g_build_filename(folder, "submit", NULL);
    g_autoptr(GString) array = array_script(plan, options, suite->runner, folder);
    g_autoptr(GString) merge = merge_script(options, suite->runner, folder);
    g_autoptr(GString) submit = submit_script(folder);

    if (g_file_test(array_path, G_FILE_TEST_EXISTS))
        return set_error(error, "%s already holds a job array; name another folder", given);
    if (g_mkdir_with_parents(folder, 0777) != 0)
        return cannot_write(folder, error);
    if (!save_script(array_path, array, error) || !save_script(merge_path, merge, error) ||
        !save_script(submit_path, submit, error))
        return false;
    g_autofree char *submit_word = quoted(submit_path);
    print_text("Wrote %" G_GUINT64_FORMAT " shards of %" G_GUINT64_FORMAT
               " cells in all. To run them: %s [SBATCH-OPTION...]",
               options->shards, plan->selected, submit_word);
    return true;
}
