#include "runner/mpi/launcher_kinds.h"

#include <glib.h>

/* clang-format off */
static const struct launcher_kind kinds[] = {
    { "Open MPI's launcher", "\\(Open MPI\\)|\\(OpenRTE\\)|open-mpi\\.org", "openmpi", "-N %d",
      /* Open MPI counts cores, not hardware threads, so it may feel crowded when we do not. */
      { { "--oversubscribe", ALWAYS, { "oversubscribe", "OVERSUBSCRIBE" }, { "_oversubscribe", "_mapping_policy" } },
        { "--bind-to none", WHEN_CORES_ARE_SHARED, { "-bind-to" }, { "_binding_policy" } },
        { "--allow-run-as-root", AS_ROOT, { "-allow-run-as-root" }, { NULL } } },
      "-x", "OMPI_" },
    { "srun", "^slurm", NULL, "--ntasks-per-node=%d",
      /* It would leave the other ranks waiting for one that died, and an allocation may export nothing. */
      { { "--kill-on-bad-exit", ALWAYS, { "--kill-on-bad-exit", "-K" }, { NULL } },
        { "--export=ALL", ALWAYS, { "--export" }, { NULL } } },
      NULL, NULL },
    { "Intel MPI's launcher", "Intel\\(R\\) MPI", "intel", "-ppn %d", { { .words = NULL } }, NULL, NULL },
    { "Hydra", "", NULL, "-ppn %d", { { .words = NULL } }, NULL, NULL },
};
/* clang-format on */

const struct launcher_kind *launcher_kind_recognise(const char *version)
{
    const struct launcher_kind *kind = kinds;

    while (*kind->mark &&
           !g_regex_match_simple(kind->mark, version, G_REGEX_RAW | G_REGEX_MULTILINE, 0))
        kind++;
    return kind;
}
