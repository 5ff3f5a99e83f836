/* Numbers by name, in the order in which the names came. All zero is empty. */
#ifndef RUNNER_BASE_COUNTS_H
#define RUNNER_BASE_COUNTS_H

#include <glib.h>

struct counts {
    GPtrArray *names;
    GHashTable *numbers;
};

/* Returns the new number. */
guint64 counts_add(struct counts *counts, const char *name, guint64 more);
guint64 counts_of(const struct counts *counts, const char *name);
guint counts_size(const struct counts *counts);
const char *counts_name(const struct counts *counts, guint place);
void counts_clear(struct counts *counts);

#endif
