#include "runner/scratch.h"

#include "runner/text.h"

#include <errno.h>
#include <ftw.h>
#include <stdio.h>

enum { OPEN_FOLDERS = 16 };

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
