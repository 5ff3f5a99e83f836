/* TAP version 13. */
#include "runner/report/formats.h"

#include "runner/base/text.h"

#include <string.h>

static void add_comment(GString *tap, const char *text)
{
    g_autofree char *plain = printable(text);
    g_auto(GStrv) lines = g_strsplit(g_strchomp(plain), "\n", -1);

    for (char **line = lines; *line; line++)
        g_string_append_printf(tap, "# %s\n", *line);
}

/* On one line, and with no bare # that could start a directive. */
static void add_words(GString *tap, const char *text)
{
    g_autofree char *plain = g_strdelimit(printable(text), "\n", ' ');

    for (const char *c = plain; *c; c++)
        g_string_append_c(strchr("#\\", *c) ? g_string_append_c(tap, '\\') : tap, *c);
}

static void add_point(GString *tap, guint number, bool ok, const char *name, const char *directive,
                      const char *reason)
{
    g_string_append_printf(tap, "%s %u - ", ok ? "ok" : "not ok", number);
    add_words(tap, name);
    if (directive) {
        g_string_append_printf(tap, " # %s ", directive);
        add_words(tap, reason);
    }
    g_string_append_c(tap, '\n');
}

GString *format_tap(const struct digest *digest)
{
    g_autofree char *incomplete = digest_incomplete(digest);
    const guint cases = digest->cases->len;
    const bool in_order = digest_stopped_in_order(digest);
    GString *tap = g_string_new(NULL);

    g_string_printf(tap, "TAP version 13\n1..%u\n", cases + (incomplete != NULL));
    add_comment(tap, digest->platform);
    for (guint i = 0; i < cases; i++) {
        const struct group *group = digest->cases->pdata[i];
        const struct totals *totals = &group->totals;
        const char *directive = totals->known > 0              ? "TODO"
                                : totals->of[STATUS_PASS] == 0 ? "SKIP"
                                                               : NULL;
        g_autofree char *listing = group_listing(group);

        add_point(tap, i + 1, totals_failed(totals) == 0, group->name,
                  totals_new(totals) > 0 ? NULL : directive, group->reason);
        add_comment(tap, listing);
    }
    if (incomplete)
        add_point(tap, cases + 1, in_order, in_order ? "the rest" : incomplete,
                  in_order ? "SKIP" : NULL, incomplete);
    return tap;
}
