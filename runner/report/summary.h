/* The console's account of failures and skips. */
#ifndef RUNNER_REPORT_SUMMARY_H
#define RUNNER_REPORT_SUMMARY_H

#include "runner/report/digest.h"

struct summary {
    GPtrArray *tests;
    GHashTable *by_name;
    json_t *known, *skipped; /* counts by reason, in the order of arrival */
    json_t *skip_texts;
    GRegex *numbers;
};

void summary_open(struct summary *summary);
void summary_take(struct summary *summary, json_t *cell);
void summary_print(const struct summary *summary, const struct digest *digest, const char *folder,
                   bool verbose);
void summary_clear(struct summary *summary);

#endif
