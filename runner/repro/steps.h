/* What each family of tests does in a reproducer, as C statements. */
#ifndef RUNNER_REPRO_STEPS_H
#define RUNNER_REPRO_STEPS_H

#include "runner/repro/drawn_layout.h"

/* Lines end in a newline, and are indented only against each other. */
struct steps {
    GString *before;   /* once */
    GString *describe; /* each turn: what the buffers hold, and must get */
    GString *act;      /* each turn */
    GString *after;    /* once */
    unsigned blocks;   /* the most messages in one buffer */
    bool is_persistent;
    bool has_result; /* a third buffer */
};

/* Each takes the test's name without its folder, and is false if it is no call of the family. */
bool steps_of_collective(const struct cell_id *id, const char *call, struct steps *steps);
bool steps_of_exchange(const struct cell_id *id, const char *call, struct steps *steps);
bool steps_of_access(const struct cell_id *id, const char *call, struct steps *steps);

/* "MPI_Isend_c" for "isend" in a large-count cell. */
char *repro_function(const struct cell_id *id, const char *call);

#endif
