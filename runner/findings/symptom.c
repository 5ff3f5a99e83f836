#include "runner/findings/symptom.h"

#include "runner/text.h"

#include <string.h>

#define LONGEST 80
#define TOUCH "the CPU touches device memory"
#define RETURNS "MPI returns "

/* The innermost function with a name, apart from the C library's. */
static char *culprit_of(const json_t *cell)
{
    const json_t *frames = json_object_get(cell, "frames");

    for (size_t i = 0; i < json_array_size(frames); i++) {
        const char *frame = text_at(frames, i);

        if (frame[0] != '?' && frame[0] != '_' && !strstr(frame, "(libc.so") &&
            !g_str_has_prefix(frame, "mem"))
            return g_strndup(frame, strcspn(frame, " "));
    }
    return NULL;
}

static char *crash_symptom(const json_t *cell, const char *message)
{
    g_autofree char *culprit = culprit_of(cell);
    const char *name = strstr(message, ": SIG");
    g_autofree char *signal = name ? g_strndup(name + 2, strspn(name + 2, G_CSET_A_2_Z)) : NULL;
    const char *cause = strstr(message, "the CPU read or wrote device memory") ? TOUCH
                        : signal                                               ? signal
                                                                               : "the job dies";

    return g_strconcat(cause, culprit ? " in " : NULL, culprit, NULL);
}

static char *without_numbers(const char *message)
{
    g_autoptr(GRegex) numbers = g_regex_new("(?<=\\s)-?(0x[[:xdigit:]]+|\\d+)", 0, 0, NULL);
    g_autofree char *line = first_line(message);
    char *tally = g_str_has_suffix(line, " ranks failed)") ? g_strrstr(line, " (") : NULL;

    if (tally)
        *tally = '\0';

    const char *text =
        g_str_has_prefix(line, "rank ") && strstr(line, ": ") ? strstr(line, ": ") + 2 : line;
    g_autofree char *plain = g_regex_replace_literal(numbers, text, -1, 0, "N", 0, NULL);

    return g_utf8_substring(plain, 0, MIN(LONGEST, g_utf8_strlen(plain, -1)));
}

char *symptom_of(const json_t *cell)
{
    const char *message = text_of(cell, "message");
    const char *error = strstr(message, " returned an error: ");

    if (status_of(cell) == STATUS_TIMEOUT)
        return g_strdup("");
    if (status_of(cell) == STATUS_CRASH)
        return crash_symptom(cell, message);
    if (!*text_of(json_object_get(cell, "axes"), "even"))
        return first_line(message);
    if (error) {
        error += strlen(" returned an error: ");
        return g_strdup_printf(RETURNS "\"%.*s\"", (int)strcspn(error, ",:(\n"), error);
    }
    if (strstr(message, ": payload ") || strstr(message, ": input ") ||
        strstr(message, " byte at offset "))
        return g_strdup(WRONG_DATA);
    return strstr(message, ": status: ") ? g_strdup("a wrong status") : without_numbers(message);
}

static size_t length_of_cause(const char *symptom)
{
    const char *place = g_strrstr(symptom, " in ");

    return place ? (size_t)(place - symptom) : strlen(symptom);
}

bool symptoms_are_alike(const char *one, const char *other)
{
    return length_of_cause(one) == length_of_cause(other) &&
           strncmp(one, other, length_of_cause(one)) == 0;
}

bool symptoms_are_of_a_kind(const char *one, const char *other)
{
    static const char *const kinds[] = { TOUCH, "SIG", RETURNS };

    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        if (g_str_has_prefix(one, kinds[i]) && g_str_has_prefix(other, kinds[i]))
            return true;
    }
    return false;
}

bool symptoms_share_component(const char *one, const char *other)
{
    int words = 0;

    one += length_of_cause(one);
    other += length_of_cause(other);
    for (; *one && *one == *other; one++, other++)
        words += *one == '_';
    return words >= 3;
}
