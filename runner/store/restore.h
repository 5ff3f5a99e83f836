/* Takes up a stored run's settings, though its folder and files may have moved. */
#ifndef RUNNER_STORE_RESTORE_H
#define RUNNER_STORE_RESTORE_H

#include "runner/store/settings.h"

/* Adds the stored options that the command line does not replace. To run cells again,
 * this process also takes the run's folder and variables. */
bool settings_restore(struct options *options, const struct settings *stored, GError **error);

#endif
