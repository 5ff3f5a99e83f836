/* Puts a face of the software GPU under the jobs of a -gpu=sim-* run. */
#ifndef RUNNER_MPI_FACE_H
#define RUNNER_MPI_FACE_H

#include "gpu/faces.h"
#include "runner/base/process.h"
#include "runner/cli/suite.h"

struct face {
    const struct gpu_face *kind; /* null for any other -gpu= */
    char *path;
};

/* Fails if the face that `gpu` names was not built. */
bool face_open(struct face *face, const char *gpu, const struct suite *suite, GError **error);
void face_clear(struct face *face);

/* Sets the variable by which ranks find the face, and appends it to `changes`. */
void face_apply(const struct face *face, struct command *command, GString *changes);

#endif
