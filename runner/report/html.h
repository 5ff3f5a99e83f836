/* What the pages share. */
#ifndef RUNNER_REPORT_HTML_H
#define RUNNER_REPORT_HTML_H

#include <glib.h>

/* Up to the end of the style sheet. */
GString *html_begin(const char *title);
/* Escapes `text` alone. */
void html_add(GString *html, const char *before, const char *text, const char *after);
/* The same, and a bug's link at the end of its brackets can be followed. */
void html_add_linked(GString *html, const char *before, const char *text, const char *after);

#endif
