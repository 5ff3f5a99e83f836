#include "runner/journal.h"

#include "dtp/content.h"
#include "runner/text.h"

#include <errno.h>
#include <string.h>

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

json_t *journal_cell(const char *id, const struct verdict *verdict)
{
    g_autofree char *test = id_test(id);
    json_t *cell = json_pack("{so so so ss sI sf si}", "id", text_value(id), "test",
                             text_value(test), "axes", axes_value(id), "status",
                             status_names[verdict->status], "bytes", (json_int_t)verdict->bytes,
                             "seconds", verdict->seconds, "line", (int)verdict->line);

    if (verdict->counts_device_bytes)
        set_number(cell, "device_bytes", verdict->device_bytes);
    set_text(cell, "message", verdict->message);
    set_text(cell, "rerun", verdict->rerun);
    if (status_is_failure(verdict->status))
        json_object_set_new(cell, "known", json_boolean(verdict->known_reason));
    set_text(cell, "known_reason", verdict->known_reason);
    if (verdict->blocked_by) {
        set_text(cell, "blocked_by", verdict->blocked_by->id);
        set_text(cell, "counts_as", status_names[verdict->blocked_by->status]);
    }
    set_text(cell, "near", verdict->near ? verdict->near->id : NULL);
    set_text(cell, "log", verdict->log);
    if (verdict->frames && verdict->frames->len > 0)
        json_object_set_new(cell, "frames", words_value(verdict->frames));
    return cell;
}

bool journal_append(FILE *journal, const json_t *cell)
{
    g_autofree char *line = json_dumps(cell, JSON_COMPACT | JSON_REAL_PRECISION(6));

    return line && fprintf(journal, "%s\n", line) >= 0 && fflush(journal) == 0;
}

enum status status_named(const char *name)
{
    enum status status = 0;

    while (status_names[status] && strcmp(status_names[status], name) != 0)
        status++;
    return status;
}

enum status status_of(const json_t *cell)
{
    return status_named(text_of(cell, "status"));
}

enum status counted_status_of(const json_t *cell)
{
    const enum status counted = status_named(text_of(cell, "counts_as"));

    return counted == STATUS_PENDING ? status_of(cell) : counted;
}

/* A set of 64-bit hashes holds a million ids in a tenth of their room. */
static bool is_new_id(GHashTable *seen, const char *id)
{
    return !seen || g_hash_table_add(seen, GSIZE_TO_POINTER(dtp_mix_text(0, id)));
}

static bool read_cell(const char *line, size_t length, GHashTable *seen, cell_reader *take,
                      void *data, GError **error)
{
    json_error_t problem;

    if (line[strspn(line, " \t\r")] == '\n')
        return true;

    g_autoptr(json_t) cell = json_loadb(line, length, 0, &problem);
    if (!cell)
        return set_error(error, "%s", problem.text);
    if (!*text_of(cell, "id") || status_of(cell) == STATUS_PENDING)
        return set_error(error, "this is no cell: it lacks an id or a status");
    if (!is_new_id(seen, text_of(cell, "id")))
        return set_error(error, "%s stands twice in this file", text_of(cell, "id"));
    return take(cell, data, error);
}

bool journal_read(const char *folder, const char *file, cell_reader *take, void *data,
                  off_t *whole_bytes, GError **error)
{
    g_autofree char *path = g_build_filename(folder, file, NULL);
    g_autofree char *line = NULL;
    g_autoptr(GHashTable) seen =
        strcmp(file, CELLS_FILE) == 0 ? g_hash_table_new(NULL, NULL) : NULL;
    FILE *journal = fopen(path, "re");
    size_t capacity = 0, number = 0;
    off_t bytes = 0;
    bool ok = true;

    if (!journal)
        return set_error(error, "cannot read %s: %s", path, g_strerror(errno));
    for (ssize_t length;
         ok && (length = getline(&line, &capacity, journal)) > 0 && line[length - 1] == '\n';) {
        ok = read_cell(line, length, seen, take, data, error);
        bytes += length;
        number++;
    }
    if (!ok)
        g_prefix_error(error, "%s:%zu: ", path, number);
    else if (ferror(journal))
        ok = set_error(error, "cannot read %s: %s", path, g_strerror(errno));
    fclose(journal);
    if (whole_bytes)
        *whole_bytes = bytes;
    return ok;
}
