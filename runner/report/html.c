#include "runner/report/html.h"

#include "runner/base/text.h"

/* The Makefile turns page.css into this. */
extern const char page_css[];

GString *html_begin(const char *title)
{
    GString *html =
        g_string_new("<!doctype html>\n<html lang=en>\n<meta charset=utf-8>\n"
                     "<meta name=viewport content=\"width=device-width\">\n"
                     "<meta http-equiv=Content-Security-Policy content=\"default-src 'none'; "
                     "style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n");

    html_add(html, "<title>", title, "</title>\n");
    g_string_append_printf(html, "<style>\n%s</style>\n", page_css);
    return html;
}

void html_add(GString *html, const char *before, const char *text, const char *after)
{
    g_autofree char *escaped = markup_text(text);

    g_string_append_printf(html, "%s%s%s", before, escaped, after);
}

void html_add_linked(GString *html, const char *before, const char *text, const char *after)
{
    g_autoptr(GRegex) link = g_regex_new("https://[\\w./#%-]+(?=])", 0, 0, NULL);
    g_autofree char *escaped = markup_text(text);
    g_autofree char *linked =
        g_regex_replace(link, escaped, -1, 0, "<a href=\"\\0\">\\0</a>", 0, NULL);

    g_string_append_printf(html, "%s%s%s", before, linked, after);
}
