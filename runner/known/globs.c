#include "runner/known/globs.h"

#include "runner/base/counts.h"

#include <fnmatch.h>
#include <limits.h>
#include <stdbool.h>
#include <string.h>

struct entry {
    char *run;
    guint place;
    const char *glob;
};

struct glob_index {
    GArray *entries;             /* sorted by run */
    guint firsts[UCHAR_MAX + 2]; /* where those begin whose run starts with each byte */
};

/* Brackets and escapes end the search. */
static char **runs_of(const char *glob)
{
    g_autofree char *plain = g_strndup(glob, strcspn(glob, "[\\"));

    return g_strsplit_set(plain, "*?", -1);
}

static char *rarest_run(const char *glob, const struct counts *counts)
{
    g_auto(GStrv) runs = runs_of(glob);
    const char *best = "";

    for (char **run = runs; *run; run++) {
        const guint64 count = counts_of(counts, *run), least = counts_of(counts, best);

        if (**run && (!*best || count < least || (count == least && strlen(*run) > strlen(best))))
            best = *run;
    }
    return g_strdup(best);
}

static int compare_entries(const void *left, const void *right)
{
    return strcmp(((const struct entry *)left)->run, ((const struct entry *)right)->run);
}

/* The first of these entries whose run has at least that byte at that depth. */
static guint bound(const GArray *entries, guint low, guint high, size_t depth, unsigned byte)
{
    while (low < high) {
        const guint middle = low + (high - low) / 2;

        if ((guchar)g_array_index(entries, struct entry, middle).run[depth] < byte)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

struct glob_index *glob_index_new(const GPtrArray *globs)
{
    struct glob_index *index = g_new(struct glob_index, 1);
    struct counts counts = { 0 };

    index->entries = g_array_new(FALSE, FALSE, sizeof(struct entry));
    for (guint i = 0; i < globs->len; i++) {
        g_auto(GStrv) runs = runs_of(globs->pdata[i]);

        for (char **run = runs; *run; run++)
            counts_add(&counts, *run, 1);
    }
    for (guint i = 0; i < globs->len; i++) {
        const struct entry entry = { rarest_run(globs->pdata[i], &counts), i, globs->pdata[i] };

        g_array_append_val(index->entries, entry);
    }
    g_array_sort(index->entries, compare_entries);
    for (unsigned byte = 0; byte < G_N_ELEMENTS(index->firsts); byte++)
        index->firsts[byte] = bound(index->entries, 0, globs->len, 0, byte);
    counts_clear(&counts);
    return index;
}

void glob_index_free(struct glob_index *index)
{
    for (guint i = 0; i < index->entries->len; i++)
        g_free(g_array_index(index->entries, struct entry, i).run);
    g_array_unref(index->entries);
    g_free(index);
}

static void try_entry(const struct entry *entry, const char *text, GArray *places)
{
    if (fnmatch(entry->glob, text, 0) == 0)
        g_array_append_val(places, entry->place);
}

/* Tries the globs whose runs stand in the text at `start`, and no sooner. */
static void try_runs_at(const struct glob_index *index, const char *text, const char *start,
                        GArray *places)
{
    const struct entry *entries = (struct entry *)index->entries->data;
    guint low = index->firsts[(guchar)*start], high = index->firsts[(guchar)*start + 1];

    for (size_t depth = 1; low < high; depth++) {
        for (; low < high && !entries[low].run[depth]; low++) {
            if (strstr(text, entries[low].run) == start)
                try_entry(&entries[low], text, places);
        }
        low = bound(index->entries, low, high, depth, (guchar)start[depth]);
        high = bound(index->entries, low, high, depth, (guchar)start[depth] + 1);
    }
}

static int compare_places(const void *left, const void *right)
{
    return (int)*(const guint *)left - (int)*(const guint *)right;
}

GArray *glob_index_match(const struct glob_index *index, const char *text)
{
    GArray *places = g_array_new(FALSE, FALSE, sizeof(guint));

    for (guint i = 0; i < index->firsts[1]; i++) /* those with no run */
        try_entry(&g_array_index(index->entries, struct entry, i), text, places);
    for (const char *start = text; index->entries->len > 0 && *start; start++)
        try_runs_at(index, text, start, places);
    g_array_sort(places, compare_places);
    return places;
}
