/* Writes a program that does what one cell does, with nothing but MPI and the vendor's API. */
#ifndef RUNNER_REPRO_SOURCE_H
#define RUNNER_REPRO_SOURCE_H

#include "runner/repro/drawn_layout.h"
#include "runner/repro/vendors.h"

/* In what it prints once MPI is up, for wrong data, and when it cannot do its own part. */
#define REPRO_STARTED "has started"
#define REPRO_COMPLAINT "expected"
#define REPRO_OWN_ERROR "the reproducer cannot go on"

/* The host's for a back end that the MPI cannot see. */
const struct vendor *repro_vendor_of(const char *gpu);
/* The host's, unless the cell has GPU memory that the MPI can tell from the host's. */
const struct vendor *repro_vendor(const struct cell_id *id, const char *gpu);
/* Null if there is none for this test. */
GString *repro_source(const struct cell_id *id, const struct vendor *vendor, const char *summary);

#endif
