#include "runner/cell/event.h"

#include "runner/cell/first_release.h"

#include <math.h>
#include <string.h>

#define CHECKSUM_DIGITS 8

enum {
    END_STATUS = 1,
    END_BYTES,
    END_SECONDS,
    END_MESSAGE,
    END_DEVICE_BYTES,
    END_SYMPTOM,
    END_CLASS,
    END_CALL,
    END_TEXT
};
enum { NOTE_CLASS = 3, NOTE_CALL, NOTE_TEXT };
enum { CRASH_TEXT = 2, CRASH_SYMPTOM, CRASH_SIGNAL };

static const struct {
    const char *name;
    size_t least_fields;
} kinds[] = {
    [EVENT_CELL] = { "cell", 3 },       [EVENT_BEGIN] = { "begin", 1 },
    [EVENT_END] = { "end", 5 },         [EVENT_NOTE] = { "note", 3 },
    [EVENT_CRASH] = { "crash", 3 },     [EVENT_STALL] = { "stall", 2 },
    [EVENT_FRAME] = { "frame", 5 },     [EVENT_INFO] = { "info", 2 },
    [EVENT_RANK] = { "rank", 4 },       [EVENT_FATAL] = { "fatal", 1 },
    [EVENT_DONE] = { "done", 0 },       [EVENT_VALUE] = { "value", 3 },
    [EVENT_SHAPE] = { "shape", 2 },     [EVENT_ALIVE] = { "alive", 1 },
    [EVENT_AGAIN] = { "again", 1 },     [EVENT_TOUCH] = { "touch", 3 },
    [EVENT_RESTART] = { "restart", 1 }, [EVENT_FINISH] = { "finish", 0 },
    [EVENT_TRAITS] = { "traits", 5 },
};

/* Programs of the first release send no more than a kind's least number of fields. */
static bool split_fields(struct event *event)
{
    char *rest = event->text + strlen(MTEST_EVENT_MARK "\t");
    const char *name = strsep(&rest, "\t");

    for (size_t kind = 0; kind < G_N_ELEMENTS(kinds); kind++) {
        if (strcmp(name, kinds[kind].name) != 0)
            continue;
        event->kind = kind;
        for (size_t i = 0; i < EVENT_MAX_FIELDS; i++) {
            if (!rest && i < kinds[kind].least_fields)
                return false;
            event->fields[i] = rest ? strsep(&rest, "\t") : "";
        }
        return true;
    }
    return false;
}

static bool parse_at(const char *mark, struct event *event)
{
    const char *checksum = strrchr(mark, '\t') + 1;
    size_t length = checksum - mark;
    char expected[CHECKSUM_DIGITS + 1];

    if (length > MTEST_EVENT_MAX || length <= strlen(MTEST_EVENT_MARK "\t"))
        return false;
    g_snprintf(expected, sizeof expected, "%08x", mtest_event_checksum(mark, length));
    if (g_ascii_strncasecmp(checksum, expected, CHECKSUM_DIGITS) != 0)
        return false;
    memcpy(event->text, mark, length - 1);
    event->text[length - 1] = '\0';
    return split_fields(event);
}

bool event_parse(const char *line, struct event *event)
{
    /* A whole event may follow the stump of another on the same line. */
    for (const char *mark = line; (mark = strstr(mark, MTEST_EVENT_MARK "\t")); mark++) {
        if (parse_at(mark, event)) {
            event->offset = mark - line;
            return true;
        }
    }
    return false;
}

bool event_sift(struct transcript *transcript, const char *line, struct event *event)
{
    if (!event_parse(line, event)) {
        if (*line)
            transcript_add(transcript, line);
        return false;
    }
    if (event->offset > 0) {
        g_autofree char *before = g_strndup(line, event->offset);
        transcript_add(transcript, before);
    }
    return true;
}

static bool read_count(const char *text, guint64 *count)
{
    return g_ascii_string_to_unsigned(text, 10, 0, G_MAXINT64, count, NULL);
}

bool event_verdict(const struct event *event, struct verdict *verdict)
{
    const char *const *fields = event->fields;
    struct symptom *symptom = &verdict->symptom;
    char *rest;

    *verdict = (struct verdict){
        .status = status_named(fields[END_STATUS]),
        .symptom.kind = symptom_kind_named(fields[END_SYMPTOM]),
        .seconds = g_ascii_strtod(fields[END_SECONDS], &rest),
        .message = fields[END_MESSAGE],
        .counts_device_bytes = *fields[END_DEVICE_BYTES],
    };
    SYMPTOM_SET(symptom->error_class, fields[END_CLASS]);
    SYMPTOM_SET(symptom->call, fields[END_CALL]);
    SYMPTOM_SET(symptom->text, fields[END_TEXT]);
    symptom_take_message(symptom, verdict->message);
    if (status_is_failure(verdict->status) && symptom->kind == MTEST_NO_SYMPTOM)
        *symptom = first_release_symptom(verdict);
    return verdict->status <= STATUS_CRASH && !*rest && isfinite(verdict->seconds) &&
           read_count(fields[END_BYTES], &verdict->bytes) &&
           (!verdict->counts_device_bytes ||
            read_count(fields[END_DEVICE_BYTES], &verdict->device_bytes));
}

struct symptom event_symptom(const struct event *event)
{
    g_autofree char *message = g_strconcat(": ", event->fields[CRASH_TEXT], NULL);
    struct symptom symptom = { .kind = symptom_kind_named(event->fields[CRASH_SYMPTOM]) };

    if (symptom.kind == MTEST_NO_SYMPTOM)
        return first_release_symptom(&(struct verdict){ STATUS_CRASH, .message = message });
    SYMPTOM_SET(symptom.signal, event->fields[CRASH_SIGNAL]);
    return symptom;
}

struct traits event_traits(const struct event *event)
{
    return (struct traits){ g_ascii_strtoull(event->fields[1], NULL, 16),
                            g_ascii_strtoull(event->fields[2], NULL, 16),
                            g_ascii_strtoull(event->fields[3], NULL, 16),
                            g_ascii_strtoull(event->fields[4], NULL, 10) };
}

struct symptom event_error(const struct event *event)
{
    const char *const *fields = event->fields;
    struct symptom symptom = { .kind =
                                   *fields[NOTE_CLASS] ? MTEST_ERROR_RETURN : MTEST_NO_SYMPTOM };

    SYMPTOM_SET(symptom.error_class, fields[NOTE_CLASS]);
    SYMPTOM_SET(symptom.call, fields[NOTE_CALL]);
    SYMPTOM_SET(symptom.text, fields[NOTE_TEXT]);
    return symptom;
}
