/* Reads from the words of the first release what later ones send as fields. Its journals must
 * open, and its test programs may still be run. No other code searches a message. */
#ifndef RUNNER_CELL_FIRST_RELEASE_H
#define RUNNER_CELL_FIRST_RELEASE_H

#include "runner/cell/verdict.h"

/* For a failure that came with no symptom. It may lack its id. */
struct symptom first_release_symptom(const struct verdict *verdict);
/* For a pass that came with no count of them. */
bool first_release_verified_device_bytes(const struct verdict *verdict);
/* Whether the `fatal` event is the MPI's doing, and not the user's. */
bool first_release_gave_up(const char *message);

#endif
