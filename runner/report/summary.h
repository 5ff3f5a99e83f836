/* The console's account of failures and skips. */
#ifndef RUNNER_REPORT_SUMMARY_H
#define RUNNER_REPORT_SUMMARY_H

#include "runner/report/digest.h"

struct summary {
    GPtrArray *tests;
    GHashTable *by_name;
    struct counts skipped; /* by reason */
    GHashTable *skip_texts;
    GRegex *numbers;
};

void summary_open(struct summary *summary);
void summary_take(struct summary *summary, const struct verdict *verdict);
void summary_print(const struct summary *summary, const struct digest *digest, const char *folder,
                   bool verbose);
void summary_clear(struct summary *summary);

#endif
