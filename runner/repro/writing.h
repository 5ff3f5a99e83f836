/* A reproducer while it is written. */
#ifndef RUNNER_REPRO_WRITING_H
#define RUNNER_REPRO_WRITING_H

#include "runner/repro/buffers.h"
#include "runner/repro/source.h"

struct repro {
    struct repro_request request;
    struct steps steps;
    const struct buffers *buffers;
};

/* The statements of main, with their $ words filled in. */
char *repro_body(struct repro *repro);
/* The functions that `body` needs. */
void repro_append_helpers(GString *source, const struct repro *repro, const char *body);

#endif
