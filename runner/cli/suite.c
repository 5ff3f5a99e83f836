#include "runner/cli/suite.h"

#include "runner/base/text.h"

#include <stdlib.h>

bool suite_locate(struct suite *suite, GError **error)
{
    suite->runner = g_file_read_link("/proc/self/exe", error);
    if (!suite->runner)
        return false;
    g_autofree char *runner_folder = g_path_get_dirname(suite->runner);
    suite->folder = g_path_get_dirname(runner_folder);
    suite->probe = g_build_filename(suite->folder, "mtest", "memtrix-probe", NULL);

    g_autofree char *built = g_build_filename(suite->folder, "mtest", ".libs", NULL);
    suite->installed = !g_file_test(built, G_FILE_TEST_IS_DIR);
    suite->yield_library =
        g_build_filename(suite->installed ? MEMTRIX_PKGLIBDIR : built, "memtrix-yield.so", NULL);
    return true;
}

void suite_clear(struct suite *suite)
{
    g_free(suite->runner);
    g_free(suite->folder);
    g_free(suite->probe);
    g_free(suite->yield_library);
}

char *suite_face_folder(const struct suite *suite, const char *backend)
{
    if (suite->installed)
        return g_build_filename(MEMTRIX_PKGLIBDIR, "sim", backend, NULL);
    return g_build_filename(suite->folder, "gpu", "sim", backend, ".libs", NULL);
}

static bool in_source_tree(void)
{
    g_autofree char *here = realpath(".", NULL);
    g_autofree char *sources = realpath(MEMTRIX_SRCDIR, NULL);

    return here && g_strcmp0(here, sources) == 0;
}

char *suite_find_list(const struct suite *suite, const char *name)
{
    g_autofree char *shipped = path_from(suite->folder, name);
    bool is_shipped = g_file_test(shipped, G_FILE_TEST_EXISTS);

    /* The source tree has the suite's lists too, but their programs are in the build folder. */
    if (g_file_test(name, G_FILE_TEST_EXISTS) && !(is_shipped && in_source_tree()))
        return g_strdup(name);
    return is_shipped ? g_steal_pointer(&shipped) : NULL;
}
