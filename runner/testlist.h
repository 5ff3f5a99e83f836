/* Reads lists: `PROGRAM [RANKS] [KEY=VALUE...]` or `FOLDER` on each line. */
#ifndef RUNNER_TESTLIST_H
#define RUNNER_TESTLIST_H

#include "runner/suite.h"

struct list_line {
    char *place;   /* FILE:LINE */
    char *name;    /* the program's path from the top list's folder */
    char *program; /* absolute */
    char *folder;  /* where it runs */
    unsigned ranks;
    GPtrArray *arguments, *environment, *launcher_arguments;
    guint64 time_limit; /* 0 if the line sets none */
};

/* The lines that name programs, in order, or null. */
GPtrArray *testlist_read(char *const *names, const struct suite *suite, GError **error);

struct list_line *list_line_new(const char *program, const char *name, const char *place);
void list_line_free(void *data);

#endif
