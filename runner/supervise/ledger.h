/* The state of one supervision, and the one way in which a cell gets its verdict. */
#ifndef RUNNER_SUPERVISE_LEDGER_H
#define RUNNER_SUPERVISE_LEDGER_H

#include "runner/store/run_info.h"
#include "runner/supervise/assignment.h"

struct ledger {
    struct assignment work;
    guint8 wave; /* the cells up to this one are due */
    bool has_new_hang;
    GHashTable *suspicions; /* by test; kept by blocking.c */
    GHashTable *excuses;    /* by cell, of failures */
    enum stop stopped;
    GError *error; /* once it is set, the work stops */
};

struct ledger ledger_new(struct assignment work);
void ledger_clear(struct ledger *ledger);

/* Hands the verdict to the sink, with its id, its rerun command and what is known about it. A
 * failure may launch a trace, and stays pending if that is interrupted. */
void ledger_record(struct ledger *ledger, struct cell *cell, struct verdict verdict);
/* Whether that would launch one. */
bool ledger_needs_trace(const struct ledger *ledger, const struct cell *cell,
                        struct verdict verdict);
/* Whether a bug or a rule accounts for the failure. */
bool ledger_can_explain(struct ledger *ledger, const struct cell *cell, struct verdict verdict);

/* A failure outside the cells. */
struct stray {
    const char *phase;
    const struct cell *near;
    bool is_nears_doing;      /* so that what would excuse that cell excuses this */
    const struct bug *damage; /* that has struck earlier in the launch, or null */
};

struct cell *ledger_record_stray(struct ledger *ledger, struct stray stray, struct verdict verdict);

/* Whether the bug and the rule that excuse `cause`, if any do, cover the cell too. */
bool ledger_may_block(const struct ledger *ledger, const struct cell *cell,
                      const struct cell *cause);
/* The bug by which this cell has ended the job, if its condition holds for no cell of the test that
 * passed, and it has hung so many or is something that the MPI does not support. Otherwise null. */
const struct bug *ledger_certain_death(const struct ledger *ledger, const struct cell *cell,
                                       guint hangs);
/* Records a cell as not run because of `cause`, which has its verdict already. */
void ledger_block(struct ledger *ledger, struct cell *cell, const struct cell *cause,
                  const char *message);

/* Returns a name for the log of a launch that is under way, or null. */
char *ledger_open_log(struct ledger *ledger);
/* Keeps a launch's command, ending and output, then `appendix`, under that name or a new one.
 * Returns the name, or null. */
char *ledger_save_log(struct ledger *ledger, const char *name, const struct command *command,
                      const struct ending *ending, const struct transcript *output,
                      const char *appendix);
/* Takes the error, which may be null, unless there is one already. */
void ledger_take_error(struct ledger *ledger, GError *error);

bool ledger_goes_on(const struct ledger *ledger);
/* Stops the work if its time is spent or the stop file is there. */
bool ledger_may_start(struct ledger *ledger);

/* Whether the cell is pending, and in a wave that has come. */
bool ledger_wants(const struct ledger *ledger, const struct cell *cell);
bool ledger_wants_job(const struct ledger *ledger, const struct job *job);

/* The bug that its recorded failure is, or null. */
const struct bug *ledger_bug_of(const struct ledger *ledger, const struct cell *cell);

#endif
