#include "runner/batch/batch.h"

#include "runner/base/text.h"
#include "runner/store/restore.h"
#include "runner/supervise/judge.h"
#include "runner/supervise/plain_job.h"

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
static char *command_for(const struct site *site, const struct job *job)
{
    const struct options *options = site->options;
    g_autoptr(GPtrArray) settings =
        job_is_matrix(job) ? NULL : plain_settings(options, options->gpu, job);
    g_auto(Command) command = site_command(site, job, settings);

    if (job_is_matrix(job)) {
        options_for_program(options, options->gpu, job->ranks, command.words);
        add_globs(options, OPTION_ONLY, command.words);
        add_globs(options, OPTION_SKIP, command.words);
    }
    return command_script(&command);
}

static json_t *add_job(const struct site *site, const struct job *job, guint number,
                       GString *script)
{
    g_autofree char *skipped = list_line_skip_reason(job->line, site->options, site->options->gpu);
    g_autofree char *command = command_for(site, job);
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

static json_t *start_manifest(const struct plan *plan, const struct options *options,
                              const char *stamp)
{
    g_auto(RunInfo) run = { .lines = stored_lines_of(plan) };

    settings_capture(&run.settings, options);
    return json_pack("{ss so so s[]}", "stamp", stamp, "options", settings_value(&run.settings),
                     "lines", stored_lines_value(run.lines), "jobs");
}

bool batch_write(const struct plan *plan, const struct options *options, const struct suite *suite,
                 GError **error)
{
    g_autofree char *folder = batch_path(options, NULL),
                    *path = batch_path(options, "runtests.batch");
    g_autofree char *manifest_path = batch_path(options, MANIFEST);
    g_autofree char *stamp = g_uuid_string_random();
    g_autoptr(GString) script = g_string_new("#!/bin/sh\ncd");
    g_autoptr(json_t) manifest = start_manifest(plan, options, stamp);
    g_auto(Site) site = { 0 };

    if (options->shard > 0)
        return set_error(error, "-batch takes no -shard; see -sbatch");
    if (!site_open(&site, options, suite, error))
        return false;
    append_quoted(script, folder);
    g_string_append_printf(
        script, " || exit\nrm -f runtests.*.out runtests.*.status\necho %s >runtests.stamp\n",
        stamp);
    for (guint i = 0; i < plan->jobs->len; i++)
        json_array_append_new(json_object_get(manifest, "jobs"),
                              add_job(&site, plan->jobs->pdata[i], i, script));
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

static bool record_job(struct results *results, const struct options *options,
                       const struct known *known, const json_t *job, size_t number,
                       bool *is_missing, GError **error)
{
    g_autoptr(GString) message = g_string_new(NULL);
    g_autofree struct cell_id *id = id_parse(text_of(job, "id"));
    struct verdict verdict = { STATUS_PENDING, id, .line = number_of(job, "line") };

    if (!judge_job(options, job, number, &verdict.status, message, error))
        return false;
    *is_missing |= verdict.status == STATUS_PENDING;
    if (verdict.status == STATUS_PENDING)
        return true;
    verdict.symptom = judge_symptom(verdict.status, message->str);
    verdict.message = message->len > 0 ? message->str : NULL;
    if (status_is_failure(verdict.status)) {
        const struct rule *rule = known_rule(known, &verdict);

        verdict.rerun = text_of(job, "command");
        verdict.known_reason = rule ? rule->reason : NULL;
        if (*text_of(job, "xfail"))
            verdict.known_reason = text_of(job, "xfail");
    }
    return results_append(results, &verdict, error);
}

/* Output that an earlier script left in the folder must not count. */
static bool check_stamp(const struct options *options, const json_t *manifest, GError **error)
{
    g_autofree char *path = batch_path(options, "runtests.stamp"), *stamp = NULL;

    return (g_file_get_contents(path, &stamp, NULL, NULL) &&
            strcmp(g_strstrip(stamp), text_of(manifest, "stamp")) == 0) ||
           set_error(error, "runtests.batch has not run since it was written");
}

bool batch_check(struct results *results, struct options *options, GError **error)
{
    g_autofree char *path = batch_path(options, MANIFEST);
    g_autoptr(json_t) manifest = value_load(path, error);
    const json_t *jobs = json_object_get(manifest, "jobs");
    struct run_info *run = &results->run;
    bool is_missing = false;

    settings_read(&run->settings, json_object_get(manifest, "options"));
    if (!manifest || !check_stamp(options, manifest, error) ||
        !settings_restore(options, &run->settings, error))
        return false;

    g_autoptr(Known) known = known_read(option_value(options, OPTION_KNOWN), error);
    if (!known || !results_create(results, options, error))
        return false;
    run->platform.gpu = g_strdup(settings_text(&run->settings, OPTION_GPU));
    run->platform.simulated = g_str_has_prefix(run->platform.gpu, "sim");
    run->lines = stored_lines_read(json_object_get(manifest, "lines"));
    run->planned = json_array_size(jobs);
    for (size_t i = 0; i < json_array_size(jobs); i++) {
        if (!record_job(results, options, known, json_array_get(jobs, i), i, &is_missing, error))
            return false;
    }
    return results_finish(results, is_missing ? STOP_BATCH : NOT_STOPPED, error);
}
