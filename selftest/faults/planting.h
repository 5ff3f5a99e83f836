/* Runs a plan's cells with no fault, and then the sound ones with each fault of their tests. */
#ifndef FAULTS_PLANTING_H
#define FAULTS_PLANTING_H

#include "runner/supervise/recognition.h"
#include "selftest/faults/proof.h"

/* The site's wrapper preloads the injector. */
bool plant_faults(struct proof *proof, struct plan *plan, struct site *site,
                  struct recognition *recognition, GError **error);

#endif
