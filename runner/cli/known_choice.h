/* The value of -known: files, and the word for the catalogue's bugs. */
#ifndef RUNNER_CLI_KNOWN_CHOICE_H
#define RUNNER_CLI_KNOWN_CHOICE_H

#include <glib.h>
#include <stdbool.h>

#define KNOWN_AUTO "auto"

struct known_choice {
    bool is_auto;
    GPtrArray *files;
};

/* A file that exists is one file, though its name is that word or holds commas. */
struct known_choice known_choice_parse(const char *value);
char *known_choice_text(const struct known_choice *choice);
void known_choice_clear(struct known_choice *choice);
typedef struct known_choice KnownChoice;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(KnownChoice, known_choice_clear)

#endif
