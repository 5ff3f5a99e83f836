/* The results folder: who may write it, and what it holds. */
#ifndef RUNNER_STORE_RESULTS_H
#define RUNNER_STORE_RESULTS_H

#include "runner/store/journal.h"
#include "runner/store/run_info.h"

#define KNOWN_FILE "known-rules.txt"

struct results {
    char *folder;
    bool is_read_only;
    FILE *lock;
    FILE *journal;
    struct run_info run;
    unsigned logs;
};

/* Makes the folder of -results, or a new one, with an empty journal. `run` begins as incomplete. */
bool results_create(struct results *results, const struct options *options, GError **error);
/* Takes the folder that the mode names, or with -results a copy of it, and loads `run`. */
bool results_open(struct results *results, const struct options *options, GError **error);
/* Copies the files that this value of -known names. It may be null. */
bool results_keep_known(const struct results *results, const char *value, GError **error);
/* Hands over the cells so far, and prepares to append more. */
bool results_continue(struct results *results, verdict_reader *take, void *data, GError **error);

bool results_append(struct results *results, const struct verdict *verdict, GError **error);
/* Returns the log's path from the folder, or null. `name` is that of one to replace, or null. */
char *results_save_log(struct results *results, const char *name, const char *text, GError **error);
/* Closes the journal, and saves `run`. */
bool results_finish(struct results *results, enum stop stopped, GError **error);
void results_clear(struct results *results);

#endif
