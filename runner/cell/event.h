/* Picks the events of mtest/protocol.h out of a launcher's output. */
#ifndef RUNNER_CELL_EVENT_H
#define RUNNER_CELL_EVENT_H

#include "mtest/protocol.h"
#include "runner/base/transcript.h"
#include "runner/cell/verdict.h"

#define EVENT_MAX_FIELDS 12

enum event_kind {
    EVENT_CELL,
    EVENT_BEGIN,
    EVENT_TRAITS,
    EVENT_ALIVE,
    EVENT_AGAIN,
    EVENT_END,
    EVENT_NOTE,
    EVENT_CRASH,
    EVENT_TOUCH,
    EVENT_STALL,
    EVENT_FRAME,
    EVENT_INFO,
    EVENT_RANK,
    EVENT_VALUE,
    EVENT_SHAPE,
    EVENT_FATAL,
    EVENT_RESTART,
    EVENT_FINISH,
    EVENT_DONE
};

struct event {
    enum event_kind kind;
    const char *fields[EVENT_MAX_FIELDS]; /* pointing into `text`; "" for those not sent */
    size_t offset;                        /* how much of the line came before the event */
    char text[MTEST_EVENT_MAX + 1];
};

/* False for anything but a whole event with the right checksum. */
bool event_parse(const char *line, struct event *event);
/* The same, and the transcript gets what in the line is not an event. */
bool event_sift(struct transcript *transcript, const char *line, struct event *event);

/* Of an `end`, whose message it borrows. False if a field makes no sense. */
bool event_verdict(const struct event *event, struct verdict *verdict);
struct traits event_traits(const struct event *event);
/* Of a `note`. It has no kind if the note names no error. */
struct symptom event_error(const struct event *event);
/* Of a `crash` or a `touch`. */
struct symptom event_symptom(const struct event *event);

#endif
