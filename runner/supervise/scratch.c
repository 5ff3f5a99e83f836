#include "runner/supervise/scratch.h"

#include "runner/base/text.h"

#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <string.h>

enum { OPEN_FOLDERS = 16, LONGEST_PATH = 900, TRIAL_BYTES = 8192 };

char *scratch_folder_make(const char *fallback, GError **error)
{
    const char *chosen = g_getenv("MTEST_SCRATCH");
    g_autofree char *here = g_get_current_dir();
    const char *parent = chosen && *chosen ? chosen : fallback;
    g_autofree char *folder =
        g_build_filename(g_path_is_absolute(parent) ? "/" : here, parent, "scratch-XXXXXX", NULL);

    if (g_mkdtemp(folder))
        return g_steal_pointer(&folder);
    set_error(error,
              "cannot make a scratch folder in %s: %s; set MTEST_SCRATCH to a folder that all "
              "ranks can write",
              parent, g_strerror(errno));
    return NULL;
}

static int remove_entry(const char *path, const struct stat *about G_GNUC_UNUSED,
                        int kind G_GNUC_UNUSED, struct FTW *place G_GNUC_UNUSED)
{
    return remove(path);
}

void scratch_folder_remove(const char *folder)
{
    if (nftw(folder, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS | FTW_MOUNT) != 0)
        print_text("Cannot remove the scratch folder %s: %s", folder, g_strerror(errno));
}

static bool can_hold_a_file(const char *parent, GError **error)
{
    static const char bytes[TRIAL_BYTES] = { 1 };
    g_autofree char *folder = scratch_folder_make(parent, error);
    g_autofree char *file = folder ? g_build_filename(folder, "trial", NULL) : NULL;

    if (!folder)
        return false;

    const bool written = g_file_set_contents(file, bytes, sizeof bytes, error);
    scratch_folder_remove(folder);
    if (!written)
        g_prefix_error(error, "MTEST_SCRATCH cannot be used: ");
    return written;
}

bool scratch_check(const struct options *options, bool has_file_tests, GError **error)
{
    const char *chosen = g_getenv("MTEST_SCRATCH");
    const bool is_chosen = chosen && *chosen;
    const char *results =
        option_value(options, options->mode == OPTION_RESUME ? OPTION_RESUME : OPTION_RESULTS);
    g_autofree char *here = g_get_current_dir();
    g_autofree char *parent = path_from(here, is_chosen ? chosen
                                              : results ? results
                                                        : options->results_parent);

    if (has_file_tests && strchr(parent, ':'))
        return set_error(error,
                         "the file tests cannot use %s: MPI may take what comes before a colon for "
                         "a file system's name; set MTEST_SCRATCH to another folder",
                         parent);
    if (has_file_tests && strlen(parent) > LONGEST_PATH)
        return set_error(error,
                         "the file tests cannot use a path of more than %d bytes; set "
                         "MTEST_SCRATCH to a shorter one",
                         LONGEST_PATH);
    return !is_chosen || can_hold_a_file(chosen, error);
}
