/* Where a layout's elements lie, as C arithmetic that owes nothing to the MPI. */
#ifndef RUNNER_REPRO_PLACES_H
#define RUNNER_REPRO_PLACES_H

#include "runner/repro/drawn_layout.h"

/* Defines a function for each layout: the displacement in bytes of element i, in any number of
 * items. Returns their calls. */
GPtrArray *repro_append_places(GString *source, const GPtrArray *layouts);

#endif
