/* An IPC path for MPI_Sendrecv, as an MPI has one: the receiver maps the sender's device memory and
 * copies from it. It needs -gpu=sim, and a program that exports the software GPU's functions. Each
 * function is that path with another cache of mappings, and says whether its defect showed. */
#ifndef FAULTS_MAPPING_H
#define FAULTS_MAPPING_H

#include "selftest/faults/call.h"

/* Knows an allocation by its address alone. */
bool map_stale(struct call *call);
/* Never closes a mapping. */
bool map_leaking(struct call *call);
/* Has no defect: it keeps the latest 100 mappings. */
bool map_bounded(struct call *call);

#endif
