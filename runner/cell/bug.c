#include "runner/cell/bug.h"

#include <glib.h>

const char *const bug_class_names[] = { "violation", "unsupported", "disputed", NULL };

void bug_label_clear(struct bug_label *label)
{
    g_free(label->name);
    g_free(label->title);
    g_free(label->upstream);
}

char *bug_label_describe(const struct bug_label *label)
{
    return g_strdup_printf("%s [%s: %s%s%s]", label->title, label->name,
                           bug_class_names[label->class], label->upstream ? "; " : "",
                           label->upstream ? label->upstream : "");
}
