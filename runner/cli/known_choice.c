#include "runner/cli/known_choice.h"

#include "runner/base/text.h"

#include <string.h>

struct known_choice known_choice_parse(const char *value)
{
    struct known_choice choice = { .files = words_new() };

    for (const char *rest = value; rest && *rest;) {
        const bool is_file =
            g_file_test(rest, G_FILE_TEST_EXISTS) && !g_file_test(rest, G_FILE_TEST_IS_DIR);
        g_autofree char *word = g_strndup(rest, is_file ? strlen(rest) : strcspn(rest, ","));

        if (!is_file && strcmp(word, KNOWN_AUTO) == 0)
            choice.is_auto = true;
        else if (*word)
            words_add(choice.files, "%s", word);
        rest += strlen(word);
        rest += *rest == ',';
    }
    return choice;
}

char *known_choice_text(const struct known_choice *choice)
{
    g_autofree char *files = words_join(choice->files, ",");

    return g_strconcat(choice->is_auto ? KNOWN_AUTO : "", choice->is_auto && *files ? "," : "",
                       files, NULL);
}

void known_choice_clear(struct known_choice *choice)
{
    g_clear_pointer(&choice->files, g_ptr_array_unref);
}
