/* What experiments have shown to matter for some failures. */
#ifndef RUNNER_FINDINGS_FACTORS_H
#define RUNNER_FINDINGS_FACTORS_H

#include "runner/findings/contrast.h"

/* All zero is met by every cell. */
struct factors {
    guint64 values[EITHER_AXIS + 1]; /* for each axis that matters, those that fail */
    bool needs_size;
};

bool factors_hold(const struct factors *factors, const struct sample *sample);
/* Whether each axis that matters to the first matters to the second. */
bool factors_are_among(const struct factors *some, const struct factors *all);
/* Whether they name more than memory and size, which most bugs depend on. */
bool factors_are_specific(const struct factors *factors);
/* The values that fail under both. */
struct factors factors_in_common(const struct factors *one, const struct factors *other);
GPtrArray *factors_condition(const struct evidence *evidence, const struct factors *factors);

/* The cells of these failures' tests that meet them, and passed. If the size matters, only those
 * that are as large as a failure of their test. */
guint64 factors_passes(const struct evidence *evidence, const struct factors *factors,
                       const GPtrArray *failures);
/* Those, as a part of them and the failures together. */
double factors_doubt(const struct evidence *evidence, const struct factors *factors,
                     const GPtrArray *failures);

#endif
