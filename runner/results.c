#include "runner/results.h"

#include "config.h"
#include "runner/text.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define JOURNAL "cells.jsonl"
#define DEFAULT_PARENT "results"

static bool cannot_write(const char *path, GError **error)
{
    return set_error(error, "cannot write results to %s: %s", path, g_strerror(errno));
}

static json_t *text_value(const char *text)
{
    g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;

    return valid ? json_string(valid) : json_null();
}

static json_t *text_array(char *const *texts, guint count)
{
    json_t *array = json_array();

    for (guint i = 0; i < count; i++)
        json_array_append_new(array, text_value(texts[i]));
    return array;
}

static json_t *words_value(const GPtrArray *words)
{
    return text_array((char **)words->pdata, words->len);
}

static void set_text(json_t *object, const char *key, const char *text)
{
    if (text)
        json_object_set_new(object, key, text_value(text));
}

static void set_time(json_t *object, const char *key)
{
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *text = g_date_time_format(now, "%FT%TZ");

    set_text(object, key, text);
}

static bool point_latest_at(const char *folder, GError **error)
{
    g_autofree char *name = g_path_get_basename(folder);
    g_autofree char *fresh = g_strconcat(folder, ".link", NULL);

    if (symlink(name, fresh) != 0 || rename(fresh, DEFAULT_PARENT "/latest") != 0)
        return cannot_write(DEFAULT_PARENT "/latest", error);
    return true;
}

static bool make_default_folder(struct results *results, GError **error)
{
    g_autoptr(GDateTime) now = g_date_time_new_now_local();
    g_autofree char *stem = g_date_time_format(now, DEFAULT_PARENT "/%Y%m%d-%H%M%S");

    if (g_mkdir_with_parents(DEFAULT_PARENT, 0777) != 0)
        return cannot_write(DEFAULT_PARENT, error);
    results->folder = g_strdup(stem);
    for (unsigned twin = 2; mkdir(results->folder, 0777) != 0; twin++) {
        if (errno != EEXIST)
            return cannot_write(results->folder, error);
        g_free(results->folder);
        results->folder = g_strdup_printf("%s-%u", stem, twin);
    }
    return point_latest_at(results->folder, error);
}

static bool claim_folder(struct results *results, GError **error)
{
    g_autofree char *journal = g_build_filename(results->folder, JOURNAL, NULL);
    g_autofree char *run = g_build_filename(results->folder, "run.json", NULL);

    if (g_mkdir_with_parents(results->folder, 0777) != 0)
        return cannot_write(results->folder, error);

    bool taken = g_file_test(run, G_FILE_TEST_EXISTS);
    if (!taken)
        results->journal = fopen(journal, "wxe");
    if (results->journal)
        return true;
    if (taken || errno == EEXIST)
        return set_error(error, "%s already holds a run; name another folder", results->folder);
    return cannot_write(journal, error);
}

static json_t *options_value(const struct options *options)
{
    g_autofree char *folder = g_get_current_dir();
    json_t *value = json_object();

    json_object_set_new(value, "tests", text_array(options->lists, g_strv_length(options->lists)));
    set_text(value, "gpu", options->gpu);
    set_text(value, "memtypes", options->memtypes);
    set_text(value, "level", options->level);
    json_object_set_new(value, "seed", json_integer((json_int_t)options->seed));
    json_object_set_new(value, "only", words_value(options->only));
    json_object_set_new(value, "skip", words_value(options->skip));
    set_text(value, "known", options->known);
    set_text(value, "mpiexec", options->mpiexec);
    set_text(value, "wrapper", options->wrapper);
    json_object_set_new(value, "timeout", json_integer((json_int_t)options->timeout));
    set_text(value, "folder", folder);
    return value;
}

static bool write_run(struct results *results, const struct platform *platform, GError **error)
{
    g_autofree char *path = g_build_filename(results->folder, "run.json", NULL);
    json_t *totals = json_object();

    for (int status = 0; status < STATUS_PENDING; status++)
        json_object_set_new(totals, status_names[status],
                            json_integer((json_int_t)results->totals.of[status]));
    json_object_set_new(totals, "known", json_integer((json_int_t)results->totals.known));
    json_object_set_new(results->run, "totals", totals);
    json_object_set_new(results->run, "hosts", words_value(platform->hosts));
    json_object_set_new(results->run, "devices", words_value(platform->devices));

    g_autofree char *text = json_dumps(results->run, JSON_INDENT(2));
    if (!text)
        return cannot_write(path, error);
    g_autofree char *file = g_strconcat(text, "\n", NULL);
    return g_file_set_contents(path, file, -1, error);
}

bool results_open(struct results *results, const struct options *options,
                  const struct platform *platform, guint64 planned, GError **error)
{
    results->folder = g_strdup(options->results);
    if ((!results->folder && !make_default_folder(results, error)) || !claim_folder(results, error))
        return false;

    results->run = json_pack("{si ss sb so sb so so so sI}", "format", 1, "memtrix",
                             PACKAGE_VERSION, "complete", false, "gpu", text_value(platform->gpu),
                             "simulated", platform->simulated, "mpi", text_value(platform->mpi),
                             "gpu_claim", text_value(platform->claim), "options",
                             options_value(options), "planned", (json_int_t)planned);
    set_time(results->run, "started");
    return write_run(results, platform, error);
}

static json_t *axes_value(const char *id)
{
    g_auto(GStrv) axes = id_axes(id);
    json_t *value = json_object();

    for (char **axis = axes; *axis; axis++) {
        char *equals = strchr(*axis, '=');

        if (equals) {
            *equals = '\0';
            set_text(value, *axis, equals + 1);
        }
    }
    return value;
}

static json_t *cell_value(const char *id, const struct verdict *verdict)
{
    g_autofree char *test = id_test(id);
    json_t *cell = json_pack("{so so so ss sI sf}", "id", text_value(id), "test", text_value(test),
                             "axes", axes_value(id), "status", status_names[verdict->status],
                             "bytes", (json_int_t)verdict->bytes, "seconds", verdict->seconds);

    set_text(cell, "message", verdict->message);
    set_text(cell, "rerun", verdict->rerun);
    if (status_is_failure(verdict->status))
        json_object_set_new(cell, "known", json_boolean(verdict->known_reason));
    set_text(cell, "known_reason", verdict->known_reason);
    set_text(cell, "blocked_by", verdict->blocked_by);
    set_text(cell, "log", verdict->log);
    if (verdict->frames && verdict->frames->len > 0)
        json_object_set_new(cell, "frames", words_value(verdict->frames));
    return cell;
}

bool results_append(struct results *results, const char *id, const struct verdict *verdict,
                    GError **error)
{
    json_t *cell = cell_value(id, verdict);
    g_autofree char *line = json_dumps(cell, JSON_COMPACT | JSON_REAL_PRECISION(6));

    json_decref(cell);
    if (!line || fprintf(results->journal, "%s\n", line) < 0 || fflush(results->journal) != 0)
        return cannot_write(results->folder, error);
    results->totals.of[verdict->status]++;
    results->totals.known += verdict->known_reason != NULL;
    return true;
}

char *results_save_log(struct results *results, const char *text, GError **error)
{
    g_autofree char *name = g_strdup_printf("logs/%04u.txt", ++results->logs);
    g_autofree char *path = g_build_filename(results->folder, name, NULL);
    g_autofree char *folder = g_path_get_dirname(path);

    if (g_mkdir_with_parents(folder, 0777) != 0) {
        cannot_write(folder, error);
        return NULL;
    }
    return g_file_set_contents(path, text, -1, error) ? g_steal_pointer(&name) : NULL;
}

bool results_finish(struct results *results, const struct platform *platform, bool complete,
                    GError **error)
{
    /* A network file system may report a full disk only now. */
    if (fclose(g_steal_pointer(&results->journal)) != 0)
        return cannot_write(results->folder, error);
    json_object_set_new(results->run, "complete", json_boolean(complete));
    set_time(results->run, "finished");
    return write_run(results, platform, error);
}

void results_clear(struct results *results)
{
    if (results->journal)
        fclose(results->journal);
    json_decref(results->run);
    g_free(results->folder);
}

bool results_read(const char *folder, void (*take)(json_t *cell, void *data), void *data,
                  GError **error)
{
    g_autofree char *path = g_build_filename(folder, JOURNAL, NULL);
    g_autofree char *line = NULL;
    FILE *file = fopen(path, "re");
    size_t capacity = 0;
    bool ok = true;

    if (!file)
        return set_error(error, "cannot read %s: %s", path, g_strerror(errno));
    for (size_t number = 1; ok && getline(&line, &capacity, file) > 0; number++) {
        json_error_t problem;
        json_t *cell = json_loads(line, 0, &problem);

        if (cell)
            take(cell, data);
        else
            ok = set_error(error, "%s:%zu: %s", path, number, problem.text);
        json_decref(cell);
    }
    if (ok && ferror(file))
        ok = set_error(error, "cannot read %s: %s", path, g_strerror(errno));
    fclose(file);
    return ok;
}

guint64 totals_failed(const struct totals *totals)
{
    guint64 failed = 0;

    for (int status = STATUS_FAIL; status <= STATUS_BLOCKED; status++)
        failed += totals->of[status];
    return failed;
}
