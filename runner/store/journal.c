#include "runner/store/journal.h"

#include "dtp/content.h"
#include "dtp/traits.h"
#include "runner/base/text.h"
#include "runner/base/values.h"
#include "runner/cell/first_release.h"

#include <errno.h>
#include <string.h>

/* clang-format off */
#define SYMPTOM_FIELD(key, member) { key, offsetof(struct symptom, member), sizeof((struct symptom){ 0 }.member) }
/* clang-format on */

static const struct {
    const char *key;
    size_t offset, size;
} symptom_fields[] = {
    SYMPTOM_FIELD("class", error_class), SYMPTOM_FIELD("call", call),
    SYMPTOM_FIELD("signal", signal),     SYMPTOM_FIELD("function", function),
    SYMPTOM_FIELD("text", text),
};

static json_t *symptom_value(const struct symptom *symptom)
{
    json_t *value = json_pack("{ss}", "kind", mtest_symptom_names()[symptom->kind]);

    for (size_t i = 0; i < G_N_ELEMENTS(symptom_fields); i++) {
        const char *text = (const char *)symptom + symptom_fields[i].offset;

        set_text(value, symptom_fields[i].key, *text ? text : NULL);
    }
    return value;
}

static struct symptom read_symptom(const json_t *value)
{
    struct symptom symptom = { .kind = symptom_kind_named(text_of(value, "kind")) };

    for (size_t i = 0; value && i < G_N_ELEMENTS(symptom_fields); i++)
        g_strlcpy((char *)&symptom + symptom_fields[i].offset,
                  text_of(value, symptom_fields[i].key), symptom_fields[i].size);
    return symptom;
}

static json_t *trait_names(guint64 traits)
{
    const char *const *names = dtp_trait_names();
    json_t *value = json_array();

    for (int trait = 0; trait < DTP_TRAIT_COUNT; trait++) {
        if (traits >> trait & 1)
            json_array_append_new(value, json_string(names[trait]));
    }
    return value;
}

static guint64 traits_named(const json_t *names)
{
    guint64 traits = 0;

    for (size_t i = 0; i < json_array_size(names); i++)
        traits |= 1ULL << place_among(dtp_trait_names(), text_at(names, i));
    return traits;
}

static json_t *traits_value(struct traits traits)
{
    return json_pack("{so so so sI}", "send", trait_names(traits.send), "recv",
                     trait_names(traits.other), "root", trait_names(traits.root), "pieces",
                     (json_int_t)traits.pieces);
}

static struct traits read_traits(const json_t *value)
{
    return (struct traits){ traits_named(json_object_get(value, "send")),
                            traits_named(json_object_get(value, "recv")),
                            traits_named(json_object_get(value, "root")),
                            number_of(value, "pieces") };
}

static json_t *verdict_value(const struct verdict *verdict)
{
    const struct cell_id *id = verdict->id;
    json_t *axes = json_object();
    json_t *cell = json_pack("{so so so ss sI sf si}", "id", text_value(id->text), "test",
                             text_value(id->test), "axes", axes, "status",
                             status_names[verdict->status], "bytes", (json_int_t)verdict->bytes,
                             "seconds", verdict->seconds, "line", (int)verdict->line);

    for (size_t i = 0; i < id->axis_count; i++)
        set_text(axes, id->axes[i].name, id->axes[i].value);
    if (verdict->counts_device_bytes)
        set_number(cell, "device_bytes", verdict->device_bytes);
    if (verdict->symptom.kind != MTEST_NO_SYMPTOM)
        json_object_set_new(cell, "symptom", symptom_value(&verdict->symptom));
    if (verdict->traits.send || verdict->traits.other)
        json_object_set_new(cell, "traits", traits_value(verdict->traits));
    set_text(cell, "bug", verdict->bug);
    set_text(cell, "message", verdict->message);
    set_text(cell, "rerun", verdict->rerun);
    if (status_is_failure(verdict->status))
        json_object_set_new(cell, "known", json_boolean(verdict->known_reason));
    set_text(cell, "known_reason", verdict->known_reason);
    set_text(cell, "blocked_by", verdict->blocked_by);
    set_text(cell, "counts_as", verdict->blocked_by ? status_names[verdict->counts_as] : NULL);
    set_text(cell, "near", verdict->near);
    set_text(cell, "log", verdict->log);
    if (verdict->frames && verdict->frames->len > 0)
        json_object_set_new(cell, "frames", words_value(verdict->frames));
    return cell;
}

bool journal_append(FILE *journal, const struct verdict *verdict)
{
    g_autoptr(json_t) cell = verdict_value(verdict);
    g_autofree char *line = json_dumps(cell, JSON_COMPACT | JSON_REAL_PRECISION(6));

    return line && fprintf(journal, "%s\n", line) >= 0 && fflush(journal) == 0;
}

static const char *text_or_null(const json_t *cell, const char *key)
{
    return json_string_value(json_object_get(cell, key));
}

static struct verdict read_verdict(const json_t *cell, const struct cell_id *id,
                                   const GPtrArray *frames)
{
    const enum status status = status_named(text_of(cell, "status"));
    const enum status counts_as = status_named(text_of(cell, "counts_as"));
    struct verdict verdict = {
        .status = status,
        .id = id,
        .symptom = read_symptom(json_object_get(cell, "symptom")),
        .traits = read_traits(json_object_get(cell, "traits")),
        .bug = text_or_null(cell, "bug"),
        .bytes = number_of(cell, "bytes"),
        .device_bytes = number_of(cell, "device_bytes"),
        .counts_device_bytes = json_object_get(cell, "device_bytes"),
        .seconds = json_number_value(json_object_get(cell, "seconds")),
        .line = number_of(cell, "line"),
        .message = status == STATUS_PASS ? text_or_null(cell, "message") : text_of(cell, "message"),
        .rerun = status_is_failure(status) ? text_of(cell, "rerun") : NULL,
        .log = text_or_null(cell, "log"),
        .known_reason = status_is_failure(status) && flag_of(cell, "known")
                            ? text_of(cell, "known_reason")
                            : NULL,
        .blocked_by = text_or_null(cell, "blocked_by"),
        .counts_as = counts_as == STATUS_PENDING ? status : counts_as,
        .near = text_or_null(cell, "near"),
        .frames = frames,
    };

    if (status_is_failure(status) && status != STATUS_BLOCKED &&
        verdict.symptom.kind == MTEST_NO_SYMPTOM)
        verdict.symptom = first_release_symptom(&verdict);
    return verdict;
}

/* A set of 64-bit hashes holds a million ids in a tenth of their room. */
static bool is_new_id(GHashTable *seen, const char *id)
{
    return !seen || g_hash_table_add(seen, GSIZE_TO_POINTER(dtp_mix_text(0, id)));
}

static bool read_cell(const char *line, size_t length, GHashTable *seen, verdict_reader *take,
                      void *data, GError **error)
{
    json_error_t problem;

    if (line[strspn(line, " \t\r")] == '\n')
        return true;

    g_autoptr(json_t) cell = json_loadb(line, length, 0, &problem);
    if (!cell)
        return set_error(error, "%s", problem.text);

    g_autofree struct cell_id *id = id_parse(text_of(cell, "id"));
    g_autoptr(GPtrArray) frames = words_of(cell, "frames");
    const struct verdict verdict = read_verdict(cell, id, frames);
    if (!*id->text || verdict.status == STATUS_PENDING)
        return set_error(error, "this is no cell: it lacks an id or a status");
    if (!is_new_id(seen, id->text))
        return set_error(error, "%s stands twice in this file", id->text);
    return take(&verdict, data, error);
}

bool journal_read(const char *folder, const char *file, verdict_reader *take, void *data,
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
