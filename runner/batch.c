#include "runner/batch.h"

#include "runner/execute.h"
#include "runner/judge.h"
#include "runner/known.h"
#include "runner/plain.h"
#include "runner/settings.h"
#include "runner/text.h"

#include <errno.h>
#include <string.h>

#define MANIFEST "runtests.batch.json"
#define PIECE_BYTES 65536

static char *batch_path(const struct options *options, const char *name)
{
    const char *given = option_value(options, OPTION_BATCHDIR);
    g_autofree char *here = g_get_current_dir();
    g_autofree char *folder = given ? path_from(here, given) : g_strdup(here);

    return g_build_filename(folder, name, NULL);
}

static void add_globs(const struct options *options, enum option option, GPtrArray *words)
{
    const GPtrArray *globs = options->values[option];

    for (guint i = 0; globs && i < globs->len; i++)
        words_add(words, "%s=%s", flags[option].name, (char *)globs->pdata[i]);
}

/* A matrix program runs by itself, and gives one verdict for all of its cells. */
static char *command_for(struct run *run, const struct job *job)
{
    const struct options *options = &run->options;
    g_autoptr(GPtrArray) settings =
        job->is_matrix ? NULL : plain_settings(options, options->gpu, job);
    struct command command = launcher_command(&run->launcher, job->line, job->profile, settings);

    if (job->is_matrix) {
        options_for_program(options, options->gpu, job->line->ranks, command.words);
        add_globs(options, OPTION_ONLY, command.words);
        add_globs(options, OPTION_SKIP, command.words);
    }

    char *text = command_script(&command);
    command_clear(&command);
    return text;
}

static json_t *add_job(struct run *run, const struct job *job, guint number, GString *script)
{
    g_autofree char *skipped = list_line_skip_reason(job->line, &run->options, run->options.gpu);
    g_autofree char *command = command_for(run, job);
    json_t *entry = json_object();

    set_text(entry, "id", job->id);
    set_number(entry, "line", job->number);
    set_text(entry, "command", command);
    set_text(entry, "resultTest", result_test_names[job->line->result_test]);
    set_text(entry, "xfail", job->line->xfail);
    set_text(entry, "skipped", skipped);
    set_text(entry, "unbuilt", job->unbuilt);
    if (!skipped && !job->unbuilt)
        g_string_append_printf(
            script, "(%s) </dev/null >runtests.%u.out 2>&1\necho $? >runtests.%u.status\n", command,
            number, number);
    return entry;
}

bool batch_write(struct run *run, GError **error)
{
    const struct options *options = &run->options;
    g_autofree char *folder = batch_path(options, NULL),
                    *path = batch_path(options, "runtests.batch");
    g_autofree char *manifest_path = batch_path(options, MANIFEST);
    g_autofree char *stamp = g_uuid_string_random();
    g_autoptr(GString) script = g_string_new("#!/bin/sh\ncd");
    g_autoptr(json_t) manifest =
        json_pack("{ss so so s[]}", "stamp", stamp, "options", settings_value(options), "lines",
                  execute_lines(run), "jobs");

    if (options->shard > 0)
        return set_error(error, "-batch takes no -shard; see -sbatch");
    if (!launcher_open(&run->launcher, options, &run->suite, error))
        return false;
    append_quoted(script, folder);
    g_string_append_printf(
        script, " || exit\nrm -f runtests.*.out runtests.*.status\necho %s >runtests.stamp\n",
        stamp);
    for (guint i = 0; i < run->plan.jobs->len; i++)
        json_array_append_new(json_object_get(manifest, "jobs"),
                              add_job(run, run->plan.jobs->pdata[i], i, script));
    if (g_mkdir_with_parents(folder, 0777) != 0)
        return cannot_write(folder, error);
    if (!save_script(path, script, error) || !value_save(manifest, manifest_path, error))
        return false;
    g_autofree char *path_word = quoted(path), *folder_word = quoted(folder);
    print_text("Wrote %s. Run it, then run checktests in %s.", path_word, folder_word);
    return true;
}

static bool read_output(struct judge *judge, const char *path, GError **error)
{
    FILE *file = fopen(path, "re");
    static char piece[PIECE_BYTES];

    if (!file)
        return set_error(error, "cannot read %s: %s", path, g_strerror(errno));
    while (fgets(piece, PIECE_BYTES, file)) {
        piece[strcspn(piece, "\n")] = '\0';
        judge_line(judge, piece);
    }

    const bool ok =
        !ferror(file) || set_error(error, "cannot read %s: %s", path, g_strerror(errno));
    fclose(file);
    return ok;
}

/* Leaves the status pending if the script has not got past this line. */
static bool judge_job(const struct options *options, const json_t *job, size_t number,
                      enum status *status, GString *message, GError **error)
{
    g_autofree char *stem = batch_path(options, "runtests"), *code = NULL;
    g_autofree char *out = g_strdup_printf("%s.%zu.out", stem, number),
                    *ended = g_strdup_printf("%s.%zu.status", stem, number);
    guint64 exit_status = 0;
    int test = 0;

    if (*text_of(job, "skipped") || *text_of(job, "unbuilt")) {
        *status = *text_of(job, "skipped") ? STATUS_SKIP : STATUS_FAIL;
        g_string_assign(message, text_of(job, *status == STATUS_SKIP ? "skipped" : "unbuilt"));
        return true;
    }
    if (!g_file_get_contents(ended, &code, NULL, NULL) || !*g_strstrip(code))
        return true;
    if (!parse_number(ended, code, 0, 255, &exit_status, error) ||
        !choose_word("resultTest", text_of(job, "resultTest"), result_test_names, &test, error))
        return false;

    struct judge judge = { .test = test,
                           .ignores_output = option_value(options, OPTION_IGNOREBOGUS),
                           .output = transcript_new() };
    const bool ok = read_output(&judge, out, error);
    *status = judge_verdict(&judge, &(struct ending){ .status = (int)exit_status }, message);
    if (status_is_failure(*status))
        transcript_quote(&judge.output, message);
    transcript_clear(&judge.output);
    return ok;
}

static bool record_job(struct run *run, const json_t *job, size_t number, bool *is_missing,
                       GError **error)
{
    g_autoptr(GString) message = g_string_new(NULL);
    struct verdict verdict = { STATUS_PENDING, .line = number_of(job, "line") };

    if (!judge_job(&run->options, job, number, &verdict.status, message, error))
        return false;
    *is_missing |= verdict.status == STATUS_PENDING;
    if (verdict.status == STATUS_PENDING)
        return true;
    verdict.message = message->len > 0 ? message->str : NULL;
    if (status_is_failure(verdict.status)) {
        verdict.rerun = text_of(job, "command");
        verdict.known_reason = *text_of(job, "xfail")
                                   ? text_of(job, "xfail")
                                   : known_reason(run->known, text_of(job, "id"), verdict.status);
    }

    g_autoptr(json_t) cell = journal_cell(text_of(job, "id"), &verdict);
    return results_append(&run->results, cell, error);
}

/* Output that an earlier script left in the folder must not count. */
static bool check_stamp(const struct options *options, const json_t *manifest, GError **error)
{
    g_autofree char *path = batch_path(options, "runtests.stamp"), *stamp = NULL;

    return (g_file_get_contents(path, &stamp, NULL, NULL) &&
            strcmp(g_strstrip(stamp), text_of(manifest, "stamp")) == 0) ||
           set_error(error, "runtests.batch has not run since it was written");
}

bool batch_check(struct run *run, GError **error)
{
    g_autofree char *path = batch_path(&run->options, MANIFEST);
    g_autoptr(json_t) manifest = value_load(path, error);
    const json_t *jobs = json_object_get(manifest, "jobs");
    json_t *stored = json_object_get(manifest, "options");
    bool is_missing = false;

    if (!manifest || !check_stamp(&run->options, manifest, error) ||
        !settings_restore(&run->options, stored, error))
        return false;
    run->known = known_read(option_value(&run->options, OPTION_KNOWN), error);
    if (!run->known || !results_create(&run->results, &run->options, error))
        return false;
    run->platform.gpu = g_strdup(text_of(stored, "gpu"));
    run->platform.simulated = g_str_has_prefix(run->platform.gpu, "sim");
    platform_store(&run->platform, run->results.run);
    json_object_set(run->results.run, "options", stored);
    json_object_set(run->results.run, "lines", json_object_get(manifest, "lines"));
    set_number(run->results.run, "planned", json_array_size(jobs));
    for (size_t i = 0; i < json_array_size(jobs); i++) {
        if (!record_job(run, json_array_get(jobs, i), i, &is_missing, error))
            return false;
    }
    return results_finish(&run->results, is_missing ? "batch" : NULL, error);
}
