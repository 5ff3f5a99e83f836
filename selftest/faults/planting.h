/* Runs a plan's cells with no fault, and then the sound ones with each fault of their tests. */
#ifndef FAULTS_PLANTING_H
#define FAULTS_PLANTING_H

#include "runner/supervise/recognition.h"
#include "selftest/faults/proof.h"

/* Where each fault is planted. A test that does not catch it in the sample gets the other cells. */
enum coverage { COVER_ALL, COVER_SAMPLE };

/* The site's wrapper preloads the injector. */
bool plant_faults(struct proof *proof, enum coverage coverage, struct plan *plan, struct site *site,
                  struct recognition *recognition, GError **error);

#endif
