/* Judges whether each test caught each fault that was planted in it. */
#ifndef FAULTS_PROOF_H
#define FAULTS_PROOF_H

#include "runner/base/counts.h"
#include "runner/cell/verdict.h"

/* One fault in one test. */
struct trial {
    char *fault;
    bool may_be_hidden; /* a bug of this MPI may leave no cell to plant it in */
    guint caught;
    char *problem; /* the first */
};

struct proved_test {
    char *name;
    GPtrArray *trials;
    char *lacking; /* why the MPI cannot run it */
    bool ran;
};

struct proof {
    GPtrArray *tests;
    GHashTable *sound;     /* the ids of the cells that pass with no fault */
    guint64 planted;       /* failures */
    struct counts excused; /* those of them that -known=auto sets aside, by bug */
};

struct proof proof_new(void);
void proof_clear(struct proof *proof);
typedef struct proof Proof;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Proof, proof_clear)

/* Each is null if there is none. */
struct proved_test *proof_test(const struct proof *proof, const char *name);
struct trial *proof_trial(const struct proved_test *test, const char *fault);

struct proved_test *proof_add_test(struct proof *proof, const char *name);
struct trial *proof_demand(struct proved_test *test, const char *fault);

void proof_take_clean(struct proof *proof, const struct verdict *verdict);
/* Takes a sound cell's verdict under the fault. */
void proof_take_faulty(struct proof *proof, const char *fault, const struct verdict *verdict,
                       bool was_injected);

/* Appends the table and what went wrong. Counts each trial as a pass or a fail. */
struct totals proof_conclude(const struct proof *proof, GString *text);

#endif
