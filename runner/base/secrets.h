/* Keeps what looks like a secret out of the results, which users pass on. */
#ifndef RUNNER_BASE_SECRETS_H
#define RUNNER_BASE_SECRETS_H

#include <glib.h>
#include <stdbool.h>

#define SECRET_MASK "<masked>"

/* Each takes NAME=VALUE. */
bool is_secret(const char *setting);
char *secret_masked(const char *setting);
/* If it is a secret, secrets_hide looks for its value from then on. */
void secrets_note(const char *setting);
/* The same for the runner's own environment. */
void secrets_note_environment(void);

/* Overwrites those values in what a job printed. */
void secrets_hide(char *text);

#endif
