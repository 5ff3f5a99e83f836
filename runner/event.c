#include "runner/event.h"

#include <glib.h>
#include <string.h>

#define CHECKSUM_DIGITS 8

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
