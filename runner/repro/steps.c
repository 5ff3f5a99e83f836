#include "runner/repro/steps.h"

#include "runner/base/text.h"
#include "runner/repro/elements.h"

bool code_uses(const char *code, const char *name)
{
    g_autofree char *word = g_strconcat("\\b", name, "\\b", NULL);

    return g_regex_match_simple(word, code, G_REGEX_RAW, 0);
}

static char *in_elements(const char *messages, const char *otherwise)
{
    return messages ? g_strconcat(messages, " * COUNT", NULL) : g_strdup(otherwise);
}

void steps_put(const struct steps *steps, GString *text, const char *head, struct load load)
{
    const char *fold = load.is_reduced ? repro_fold(steps->id) : FOLD_TO_LAST;
    const bool takes_first = g_str_equal(fold, FOLD_TO_FIRST);
    g_autofree char *first = in_elements(load.block, "0"),
                    *count = in_elements(load.messages, "COUNT");
    g_auto(GStrv) heads = g_strsplit(head ? head : "", "\n", -1);
    int depth = 0;

    for (char **line = heads; *line && **line; line++)
        g_string_append_printf(text, "%*s%s\n", 4 * depth++, "", *line);
    g_string_append_printf(text, "%*sput(%s_image, %s, %s, %s, %s, %s);\n", 4 * depth, "",
                           load.buffer, first, count,
                           takes_first || g_str_equal(fold, FOLD_TO_LAST) ? "value" : "reduced",
                           takes_first ? "0" : load.from, load.to);
}

void steps_reach(const struct steps *steps, const char *head, const char *buffer,
                 const char *messages)
{
    g_autofree char *count = in_elements(messages, "COUNT");

    if (steps->has_origins)
        g_string_append_printf(steps->before, "%s%sreach(%s_image, %s);\n", head ? head : "",
                               head ? "    " : "", buffer, count);
}

void steps_reuse_input(const struct steps *steps, const char *indent)
{
    g_string_append_printf(steps->act,
                           "%scheck(\"send\", send, send_image), $copy(send, memset(send_image, 9, "
                           "SIZE), SIZE); /* it may be reused */\n",
                           indent);
}

void steps_offer(struct steps *steps, const char *name, const char *format, ...)
{
    va_list values;

    words_add(steps->offers, "%s", name);
    va_start(values, format);
    g_ptr_array_add(steps->offers, g_strdup_vprintf(format, values));
    va_end(values);
}

char *repro_function(const struct cell_id *id, const char *call)
{
    return g_strdup_printf("MPI_%c%s%s", g_ascii_toupper(*call), call + 1,
                           id_is(id, "large", "yes") ? "_c" : "");
}
