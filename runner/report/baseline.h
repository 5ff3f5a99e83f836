/* What has changed since an earlier run. */
#ifndef RUNNER_REPORT_BASELINE_H
#define RUNNER_REPORT_BASELINE_H

#include "runner/store/results.h"

enum change { CHANGE_NEW, CHANGE_FIXED, CHANGE_MISSING, CHANGE_SKIPPED, CHANGE_COUNT };

extern const char *const change_headings[CHANGE_COUNT];

struct baseline {
    char *platform;     /* null if there is no baseline */
    GStringChunk *text; /* owns the ids */
    GHashTable *earlier;
    GPtrArray *changes[CHANGE_COUNT];
};

/* A null folder gives no baseline. Call baseline_clear afterwards, whatever the result. */
bool baseline_open(struct baseline *baseline, const char *folder, GError **error);
void baseline_take(struct baseline *baseline, const struct verdict *verdict);
/* Finds the missing cells, and writes changes.tsv unless the folder is null. */
bool baseline_finish(struct baseline *baseline, const char *results, GError **error);
void baseline_print(const struct baseline *baseline);
void baseline_clear(struct baseline *baseline);

#endif
