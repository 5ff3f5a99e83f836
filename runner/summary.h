/* The console's closing report, read from cells.jsonl. */
#ifndef RUNNER_SUMMARY_H
#define RUNNER_SUMMARY_H

#include <glib.h>
#include <stdbool.h>

/* For each test with a failure that is not known: its even/odd table, one failed cell and the
 * command that reruns it. Then the known failures, and the reasons for skips. */
bool summary_print(const char *folder, GError **error);

#endif
