/* Tells which bug of the catalogue a failure is. The cell must meet the bug's condition and show
 * its symptom, and the bug's trace must fail here, with the settings of the cell's line. */
#ifndef RUNNER_SUPERVISE_RECOGNITION_H
#define RUNNER_SUPERVISE_RECOGNITION_H

#include "runner/known/catalogue.h"
#include "runner/supervise/site.h"

struct recognition {
    const struct catalogue *catalogue;
    const struct site *site;
    const char *folder;   /* that gets the traces' results, or null */
    GHashTable *outcomes; /* by bug and settings */
};

struct recognition recognition_new(const struct catalogue *catalogue, const struct site *site,
                                   const char *folder);
void recognition_clear(struct recognition *recognition);
typedef struct recognition Recognition;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Recognition, recognition_clear)

/* In all that follow, a null `recognition` knows no bug. */

/* These two may launch traces. After an error or an interrupt, their answer is no. */
bool bug_is_present(struct recognition *recognition, const struct bug *bug, const struct job *job,
                    GError **error);
const struct bug *recognise(struct recognition *recognition, const struct job *job,
                            const struct verdict *failure, GError **error);
/* Whether the second would. */
bool recognition_needs_trace(const struct recognition *recognition, const struct job *job,
                             const struct verdict *failure);

/* A bug of this MPI that may end the job in a cell to come, or null. It may launch traces. */
const struct bug *recognition_deadly_bug(struct recognition *recognition, const struct cell *cell,
                                         GError **error);
/* Whether a bug that has shown itself may make the cell hang. */
bool recognition_foresees_hang(const struct recognition *recognition, const struct cell *cell);
/* Whether a bug that damages the process may strike the cell, if this MPI has it. */
bool recognition_foresees_damage(const struct recognition *recognition, const struct cell *cell);
/* Adds those that may have struck a cell that ran, unless they are there. */
void recognition_add_damage(const struct recognition *recognition, const struct verdict *verdict,
                            GPtrArray *damaging);

#endif
