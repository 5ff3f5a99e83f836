#include "selftest/faults/demands.h"

#include "runner/base/text.h"

#include <fnmatch.h>
#include <string.h>

#define FOLDER MEMTRIX_SRCDIR "/selftest/faults/"

struct reading {
    struct proof *proof;
    const char *mpi;
};

static void demand(struct proved_test *test, const char *fault)
{
    if (*fault == '-')
        g_ptr_array_remove(test->trials, proof_trial(test, fault + 1));
    else if (!proof_trial(test, fault))
        proof_demand(test, fault);
}

static void hide(struct proved_test *test, const char *fault)
{
    struct trial *trial = proof_trial(test, fault);

    if (trial)
        trial->may_be_hidden = true;
}

/* The line is PATTERN FAULT... */
static void apply(const struct proof *proof, const char *line,
                  void (*act)(struct proved_test *test, const char *fault))
{
    g_auto(GStrv) words = split_words(line);

    for (guint t = 0; t < proof->tests->len; t++) {
        struct proved_test *test = proof->tests->pdata[t];

        if (fnmatch(words[0], test->name, FNM_EXTMATCH) != 0)
            continue;
        for (char **fault = words + 1; *fault; fault++)
            act(test, *fault);
    }
}

static bool read_demand(const char *line, const char *place G_GNUC_UNUSED, void *data,
                        GError **error G_GNUC_UNUSED)
{
    if (*line != '#')
        apply(((struct reading *)data)->proof, line, demand);
    return true;
}

static bool read_hidden(const char *line, const char *place G_GNUC_UNUSED, void *data,
                        GError **error G_GNUC_UNUSED)
{
    const struct reading *reading = data;
    g_autofree char *start = g_strconcat(reading->mpi, ": ", NULL);

    if (g_str_has_prefix(line, start))
        apply(reading->proof, line + strlen(start), hide);
    return true;
}

bool demands_read(struct proof *proof, const char *mpi, GError **error)
{
    struct reading reading = { proof, mpi };

    return read_lines(FOLDER "applies.txt", read_demand, &reading, error) &&
           read_lines(FOLDER "hidden.txt", read_hidden, &reading, error);
}
