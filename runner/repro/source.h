/* Writes a program that does what one cell does, with nothing but MPI and the vendor's API. */
#ifndef RUNNER_REPRO_SOURCE_H
#define RUNNER_REPRO_SOURCE_H

#include "runner/repro/drawn_layout.h"
#include "runner/repro/vendors.h"

/* In what it prints: once MPI is up, for wrong data, for a wrong status, and when it cannot do its
 * own part. */
#define REPRO_STARTED "has started"
#define REPRO_WRONG_DATA " buffer has a wrong byte at "
#define REPRO_WRONG_STATUS "the receive has a wrong status"
#define REPRO_OWN_ERROR "the reproducer cannot go on"
/* Why a scenario, or a user's test, has none. */
#define REPRO_NO_CALL "only the tests of single MPI calls get one"
/* One for a file call makes this in the current folder. */
#define REPRO_DATA_FILE "repro.data"

struct repro_request {
    const struct cell_id *id;
    const struct vendor *vendor;
    const char *summary;
    const GPtrArray *devices; /* the number of each rank's, as text; null for device 0 */
    unsigned times;           /* that it does all of it; 0 is once */
};

/* The host's for a back end that the MPI cannot see. */
const struct vendor *repro_vendor_of(const char *gpu);
/* The host's, unless the cell has GPU memory that the MPI can tell from the host's. */
const struct vendor *repro_vendor(const struct cell_id *id, const char *gpu);
/* Null, with the reason as an error, if the cell cannot be written. */
GString *repro_source(struct repro_request request, GError **error);

#endif
