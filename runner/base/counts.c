#include "runner/base/counts.h"

#include "runner/base/text.h"

guint64 counts_add(struct counts *counts, const char *name, guint64 more)
{
    if (!counts->names)
        *counts = (struct counts){ words_new(),
                                   g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free) };

    guint64 *number = g_hash_table_lookup(counts->numbers, name);
    if (!number) {
        number = g_new0(guint64, 1);
        words_add(counts->names, "%s", name);
        g_hash_table_insert(counts->numbers, counts->names->pdata[counts->names->len - 1], number);
    }
    return *number += more;
}

guint64 counts_of(const struct counts *counts, const char *name)
{
    const guint64 *number = counts->numbers ? g_hash_table_lookup(counts->numbers, name) : NULL;

    return number ? *number : 0;
}

guint counts_size(const struct counts *counts)
{
    return counts->names ? counts->names->len : 0;
}

const char *counts_name(const struct counts *counts, guint place)
{
    return counts->names->pdata[place];
}

void counts_clear(struct counts *counts)
{
    g_clear_pointer(&counts->numbers, g_hash_table_unref);
    g_clear_pointer(&counts->names, g_ptr_array_unref);
}
