#include "runner/store/results.h"

#include "config.h"
#include "runner/base/text.h"
#include "runner/cli/known_choice.h"
#include "runner/store/traces.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static char *time_now(void)
{
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();

    return g_date_time_format(now, "%FT%TZ");
}

static bool point_latest_at(const char *parent, const char *folder, GError **error)
{
    g_autofree char *name = g_path_get_basename(folder);
    g_autofree char *fresh = g_strconcat(folder, ".link", NULL);
    g_autofree char *latest = g_build_filename(parent, "latest", NULL);

    return (symlink(name, fresh) == 0 && rename(fresh, latest) == 0) || cannot_write(latest, error);
}

static bool make_default_folder(struct results *results, const char *parent, GError **error)
{
    g_autoptr(GDateTime) now = g_date_time_new_now_local();
    g_autofree char *name = g_date_time_format(now, "%Y%m%d-%H%M%S");
    g_autofree char *stem = g_build_filename(parent, name, NULL);

    if (g_mkdir_with_parents(parent, 0777) != 0)
        return cannot_write(parent, error);
    results->folder = g_strdup(stem);
    for (unsigned twin = 2; mkdir(results->folder, 0777) != 0; twin++) {
        if (errno != EEXIST)
            return cannot_write(results->folder, error);
        g_free(results->folder);
        results->folder = g_strdup_printf("%s-%u", stem, twin);
    }
    return point_latest_at(parent, results->folder, error);
}

/* A POSIX lock holds between nodes, ends with its process, and does not pass to a keeper. Some
 * parallel file systems are mounted without locks, and must still take results. */
static bool lock_folder(struct results *results, GError **error)
{
    g_autofree char *path = g_build_filename(results->folder, ".lock", NULL);

    results->lock = fopen(path, "ae");
    if (!results->lock)
        return cannot_write(results->folder, error);
    if (fcntl(fileno(results->lock), F_SETLK, &(struct flock){ .l_type = F_WRLCK }) != 0 &&
        (errno == EACCES || errno == EAGAIN))
        return set_error(error, "%s is in use by another runtests", results->folder);
    return true;
}

static bool claim_folder(struct results *results, GError **error)
{
    g_autofree char *journal = g_build_filename(results->folder, CELLS_FILE, NULL);
    g_autofree char *run = g_build_filename(results->folder, RUN_FILE, NULL);

    if (g_mkdir_with_parents(results->folder, 0777) != 0)
        return cannot_write(results->folder, error);
    if (!lock_folder(results, error))
        return false;

    bool taken = g_file_test(run, G_FILE_TEST_EXISTS);
    if (!taken)
        results->journal = fopen(journal, "wxe");
    if (results->journal)
        return true;
    if (taken || errno == EEXIST)
        return set_error(error,
                         "%s already holds a run; name another folder, or finish it with -resume",
                         results->folder);
    return cannot_write(journal, error);
}

bool results_create(struct results *results, const struct options *options, GError **error)
{
    results->folder = g_strdup(option_value(options, OPTION_RESULTS));
    results->run.release = g_strdup(PACKAGE_VERSION);
    results->run.started = time_now();
    return (results->folder || make_default_folder(results, options->results_parent, error)) &&
           claim_folder(results, error);
}

static bool copy_entry(const char *from, const char *to, GError **error)
{
    g_autoptr(GDir) folder = g_dir_open(from, 0, NULL);

    if (!folder) {
        g_autoptr(GMappedFile) file = g_mapped_file_new(from, FALSE, error);

        return file && g_file_set_contents(to, g_mapped_file_get_contents(file),
                                           (gssize)g_mapped_file_get_length(file), error);
    }
    if (g_mkdir_with_parents(to, 0777) != 0)
        return cannot_write(to, error);
    for (const char *name; (name = g_dir_read_name(folder));) {
        g_autofree char *source = g_build_filename(from, name, NULL),
                        *target = g_build_filename(to, name, NULL);

        if (!g_file_test(source, G_FILE_TEST_IS_SYMLINK) && !copy_entry(source, target, error))
            return false;
    }
    return true;
}

static bool copy_run(const char *from, const char *to, GError **error)
{
    /* run.json is last, so that half a copy is no run. */
    static const char *const names[] = { CELLS_FILE,      RECHECKS_FILE, TRACES_FILE,
                                         KNOWN_FILE,      "changes.tsv", "logs",
                                         "findings.json", "findings",    VARIATIONS_FILE,
                                         RUN_FILE };
    g_autofree char *taken = g_build_filename(to, RUN_FILE, NULL);

    if (g_file_test(taken, G_FILE_TEST_EXISTS))
        return set_error(error, "%s already holds a run; name another folder", to);
    if (g_mkdir_with_parents(to, 0777) != 0)
        return cannot_write(to, error);
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *source = g_build_filename(from, names[i], NULL),
                        *target = g_build_filename(to, names[i], NULL);

        if (g_file_test(source, G_FILE_TEST_EXISTS) && !copy_entry(source, target, error))
            return false;
    }
    return true;
}

bool results_open(struct results *results, const struct options *options, GError **error)
{
    const char *folder = option_value(options, options->mode);
    const char *copy = option_value(options, OPTION_RESULTS);

    if (copy && !copy_run(folder, copy, error))
        return false;
    folder = copy ? copy : folder;
    /* Another run may move results/latest while we write. */
    results->folder =
        g_file_test(folder, G_FILE_TEST_IS_SYMLINK) ? realpath(folder, NULL) : g_strdup(folder);
    results->is_read_only = access(results->folder, W_OK) != 0;
    if (results->is_read_only && options->mode != OPTION_REPORT)
        return set_error(
            error, "%s is read-only%s", folder,
            options->mode == OPTION_EXPLAIN ? "; name a folder for a copy with -results=" : "");
    if (!results->is_read_only && !lock_folder(results, error))
        return false;
    return run_info_load(&results->run, results->folder, error);
}

bool results_keep_known(const struct results *results, const char *value, GError **error)
{
    g_auto(KnownChoice) choice = known_choice_parse(value);
    g_autofree char *copy = g_build_filename(results->folder, KNOWN_FILE, NULL);
    g_autoptr(GString) all = g_string_new(NULL);

    for (guint i = 0; i < choice.files->len; i++) {
        g_autofree char *text = NULL;

        /* A pipe has been read already. */
        if (!g_file_test(choice.files->pdata[i], G_FILE_TEST_IS_REGULAR))
            continue;
        if (!g_file_get_contents(choice.files->pdata[i], &text, NULL, error))
            return false;
        g_string_append_printf(all, "%s%s", all->len > 0 ? "\n" : "",
                               text + (g_str_has_prefix(text, "\xEF\xBB\xBF") ? 3 : 0));
    }
    return all->len == 0 || save_text(copy, all, error);
}

struct continuation {
    struct totals *totals;
    verdict_reader *take;
    void *data;
};

static bool count_and_take(const struct verdict *verdict, void *data, GError **error)
{
    const struct continuation *continuation = data;

    totals_count(continuation->totals, verdict);
    return continuation->take(verdict, continuation->data, error);
}

bool results_continue(struct results *results, verdict_reader *take, void *data, GError **error)
{
    g_autofree char *path = g_build_filename(results->folder, CELLS_FILE, NULL);
    struct run_info *run = &results->run;
    off_t whole_bytes = 0;

    run->totals = (struct totals){ .known = 0 };
    if (!journal_read(results->folder, CELLS_FILE, count_and_take,
                      &(struct continuation){ &run->totals, take, data }, &whole_bytes, error))
        return false;
    if (truncate(path, whole_bytes) == 0)
        results->journal = fopen(path, "ae");
    if (!results->journal)
        return cannot_write(path, error);
    run->complete = run->explained = false;
    run->stopped = NOT_STOPPED;
    replace_text(&run->finished, NULL);
    counts_clear(&run->unreached);
    return true;
}

bool results_append(struct results *results, const struct verdict *verdict, GError **error)
{
    if (!journal_append(results->journal, verdict))
        return cannot_write(results->folder, error);
    totals_count(&results->run.totals, verdict);
    return true;
}

static char *new_log_name(struct results *results)
{
    for (;;) {
        g_autofree char *name = g_strdup_printf("logs/%04u.txt", ++results->logs);
        g_autofree char *path = g_build_filename(results->folder, name, NULL);

        if (!g_file_test(path, G_FILE_TEST_EXISTS))
            return g_steal_pointer(&name);
    }
}

char *results_save_log(struct results *results, const char *name, const char *text, GError **error)
{
    g_autofree char *folder = g_build_filename(results->folder, "logs", NULL);
    g_autofree char *own = name ? g_strdup(name) : new_log_name(results);
    g_autofree char *path = g_build_filename(results->folder, own, NULL);
    g_autoptr(GString) log = g_string_new(text);

    if (g_mkdir_with_parents(folder, 0777) != 0) {
        cannot_write(folder, error);
        return NULL;
    }
    return save_text(path, log, error) ? g_steal_pointer(&own) : NULL;
}

bool results_finish(struct results *results, enum stop stopped, GError **error)
{
    /* A network file system may report a full disk only now. */
    if (fclose(g_steal_pointer(&results->journal)) != 0)
        return cannot_write(results->folder, error);
    results->run.complete = stopped == NOT_STOPPED;
    results->run.stopped = stopped;
    results->run.finished = time_now();
    return run_info_save(&results->run, results->folder, error);
}

void results_clear(struct results *results)
{
    if (results->journal)
        fclose(results->journal);
    if (results->lock)
        fclose(results->lock);
    run_info_clear(&results->run);
    g_free(results->folder);
}
