/* What some failures share, as far as that sets them apart from the cells that passed. */
#ifndef RUNNER_FINDINGS_CONTRAST_H
#define RUNNER_FINDINGS_CONTRAST_H

#include "runner/findings/evidence.h"

/* Stands for the memory of either side. */
enum { EITHER_AXIS = MOST_AXES };

/* A clause in a form that is quick to try. */
struct sieve {
    int axis;
    guint64 values;
};

struct contrast {
    struct sieve sieves[3]; /* more would not be read */
    guint count;
    bool needs_size; /* in each test, the smallest that failed there */
    guint64 passes;  /* cells of these tests that meet it, and passed */
};

bool sieve_passes(struct sieve clause, const struct sample *sample);

/* Every failure meets it, and each part of it is unlikely to be chance. */
struct contrast contrast_of(const struct evidence *evidence, const GPtrArray *failures);
/* Its sieves, as a condition. */
GPtrArray *contrast_condition(const struct evidence *evidence, const struct contrast *contrast);

#endif
