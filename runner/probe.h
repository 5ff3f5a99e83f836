/* Finds out, in a launch of its own, what the run will run on and whether that can work. */
#ifndef RUNNER_PROBE_H
#define RUNNER_PROBE_H

#include "runner/launcher.h"
#include "runner/platform.h"

/* Plain programs with no real back end need no launch: nothing is left to resolve. */
bool probe_platform(struct platform *platform, struct launcher *launcher,
                    const struct list_line *profile, const struct suite *suite, bool has_matrix,
                    GError **error);

#endif
