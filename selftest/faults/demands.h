/* Reads applies.txt and hidden.txt: which faults each test must catch. */
#ifndef FAULTS_DEMANDS_H
#define FAULTS_DEMANDS_H

#include "selftest/faults/proof.h"

/* Gives each of the proof's tests its trials. `mpi` is such as "MPICH 5.0.2". */
bool demands_read(struct proof *proof, const char *mpi, GError **error);

#endif
