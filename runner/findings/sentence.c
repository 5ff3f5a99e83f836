#include "runner/findings/sentence.h"

#include "runner/findings/symptom.h"

#include <string.h>

enum { NAMED_TESTS = 3, NAMED_VALUES = 4 };

/* "coll/iallreduce" is "Iallreduce". A scenario or a plain program keeps its name. */
static void append_test(GString *text, const char *test)
{
    const bool is_call = g_regex_match_simple(
        "^(pt2pt|coll|io|datatype|rma(?!/(lock_c|atomic_c)))/[a-z_]+$", test, 0, 0);
    const char *name = is_call ? strchr(test, '/') + 1 : test;

    g_string_append_c(text, is_call ? g_ascii_toupper(*name) : *name);
    g_string_append(text, *name ? name + 1 : "");
}

static void append_value(GString *text, const char *value)
{
    g_string_append(text, value);
}

/* "A", "A or B", "A, B or 7 more". */
static void append_list(GString *text, const json_t *items, size_t most, const char *last,
                        void (*append)(GString *, const char *))
{
    const size_t count = json_array_size(items), named = count > most ? most - 1 : count;

    for (size_t i = 0; i < named; i++) {
        g_string_append(text, i == 0 ? "" : i + 1 == count ? last : ", ");
        append(text, text_at(items, i));
    }
    if (named < count)
        g_string_append_printf(text, "%s%zu more", last, count - named);
}

static void append_clause(GString *text, const char *axis, const json_t *values)
{
    static const char *const frames[][3] = {
        { "memory", "any rank's buffer is ", " memory" },
        { "even", "even ranks have ", " memory" },
        { "odd", "odd ranks have ", " memory" },
        { "pair", "even/odd memory is ", "" },
        { "np", "there are ", " ranks" },
        { "constructor", "the datatype is built with ", "" },
    };
    static const char *const switches[][2] = { { "in_place", "in place" },
                                               { "large", "in its _c form" } };
    const char *only = json_array_size(values) == 1 ? text_at(values, 0) : NULL;
    size_t frame = 0;

    for (size_t i = 0; only && i < G_N_ELEMENTS(switches); i++) {
        if (strcmp(axis, switches[i][0]) == 0) {
            g_string_append_printf(text, "the call is %s%s", strcmp(only, "yes") == 0 ? "" : "not ",
                                   switches[i][1]);
            return;
        }
    }
    if (only && strcmp(only, "default") == 0) {
        g_string_append_printf(text, "%s has its default", axis);
        return;
    }
    while (frame < G_N_ELEMENTS(frames) && strcmp(frames[frame][0], axis) != 0)
        frame++;

    const bool is_framed = frame < G_N_ELEMENTS(frames);
    g_string_append_printf(text, is_framed ? "%s" : "%s is ", is_framed ? frames[frame][1] : axis);
    append_list(text, values, NAMED_VALUES, strcmp(axis, "constructor") == 0 ? " and " : " or ",
                append_value);
    g_string_append(text, is_framed ? frames[frame][2] : "");
}

static const char *verb_of(const json_t *finding)
{
    const bool one = json_array_size(json_object_get(finding, "tests")) == 1;

    if (strcmp(text_of(finding, "status"), "crash") == 0)
        return one ? "crashes" : "crash";
    if (strcmp(text_of(finding, "status"), "timeout") == 0)
        return one ? "hangs" : "hang";
    if (strcmp(text_of(finding, "symptom"), WRONG_DATA) == 0)
        return one ? "gives wrong data" : "give wrong data";
    return one ? "fails" : "fail";
}

void sentence_write(json_t *finding)
{
    json_t *when = json_object_get(finding, "when");
    const char *symptom = text_of(finding, "symptom"), *size = text_of(finding, "size");
    const guint64 cells = number_of(finding, "cells"), passes = number_of(finding, "passes");
    g_autoptr(GString) text = g_string_new(NULL);
    const char *joint = " when ";

    append_list(text, json_object_get(finding, "tests"), NAMED_TESTS, " and ", append_test);
    g_string_append_printf(text, " %s", verb_of(finding));
    for (void *entry = json_object_iter(when); entry;
         entry = json_object_iter_next(when, entry), joint = " and ")
        append_clause(g_string_append(text, joint), json_object_iter_key(entry),
                      json_object_iter_value(entry));
    if (strcmp(size, "from") == 0)
        g_string_append_printf(text, ", from %" G_GUINT64_FORMAT " bytes on",
                               number_of(finding, "min_bytes"));
    else if (strcmp(size, "every") == 0)
        g_string_append(text, ", at every size");
    if (passes > 0)
        g_string_append_printf(
            text, ", in %" G_GUINT64_FORMAT " of %" G_GUINT64_FORMAT " %scells", cells,
            cells + passes, json_object_size(when) > 0 || strcmp(size, "from") == 0 ? "such " : "");
    if (*symptom && strcmp(symptom, WRONG_DATA) != 0)
        g_string_append_printf(text, ": %s", symptom);
    if (number_of(finding, "other_symptoms") > 0)
        g_string_append(text, ", or the like");
    if (*text_of(finding, "caveat"))
        g_string_append_printf(text, "; %s", text_of(finding, "caveat"));
    set_text(finding, "summary", g_string_append_c(text, '.')->str);
}
