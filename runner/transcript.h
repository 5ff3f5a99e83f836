/* What a launch printed: its head and its tail, in bounded memory. */
#ifndef RUNNER_TRANSCRIPT_H
#define RUNNER_TRANSCRIPT_H

#include "runner/event.h"

#include <glib.h>

struct transcript {
    GString *head, *tail;
    guint64 dropped; /* bytes between the two */
};

struct transcript transcript_new(void);
void transcript_clear(struct transcript *transcript);

void transcript_add(struct transcript *transcript, const char *line);
/* Keeps what in the line is not an event. Returns whether there is an event. */
bool transcript_sift(struct transcript *transcript, const char *line, struct event *event);

char *transcript_text(const struct transcript *transcript);
/* Appends the last few lines, if there are any, to a message. */
void transcript_quote(const struct transcript *transcript, GString *message);

#endif
