/* Where the runner and the files that come with it are. */
#ifndef RUNNER_CLI_SUITE_H
#define RUNNER_CLI_SUITE_H

#include <glib.h>
#include <stdbool.h>

struct suite {
    char *runner;
    char *folder; /* holds the top list */
    char *probe;
    char *yield_library;
    bool installed;
};

bool suite_locate(struct suite *suite, GError **error);
void suite_clear(struct suite *suite);

/* The folder with the software GPU's face for a back end. */
char *suite_face_folder(const struct suite *suite, const char *backend);

/* The path of a list that the user named: in the current folder, else in the suite. Or null. */
char *suite_find_list(const struct suite *suite, const char *name);

#endif
