/* What this rank has found in the current cell, and how the ranks agree on it. */
#ifndef MTEST_VERDICT_H
#define MTEST_VERDICT_H

#include <stdbool.h>
#include <stddef.h>

enum { MTEST_MESSAGE_SIZE = 1024 };

/* Sums over the ranks. */
struct mtest_tally {
    long long ranks;
    long long finished;
    long long failed;
    long long skipped;
    long long mpi_errors;
    long long short_of_memory;
    long long checks;
    long long bytes;
};

enum mtest_standing { MTEST_READY, MTEST_SHORT_OF_MEMORY, MTEST_FINISHED };
enum mtest_outcome { MTEST_PASS, MTEST_FAIL, MTEST_SKIP };

struct mtest_verdict {
    enum mtest_outcome outcome;
    bool mpi_error;
    size_t bytes;
    char message[MTEST_MESSAGE_SIZE]; /* on rank 0 */
};

/* The id must last until the verdict. */
void mtest_verdict_begin(const char *id);
/* The current cell's id, or "". Safe in a signal handler. */
const char *mtest_current_id(void);

void mtest_count_check(size_t bytes);
bool mtest_had_mpi_error(void);
/* Lengthens the message of this rank's failure. */
__attribute__((format(printf, 1, 2))) void mtest_add_to_failure(const char *format, ...);

/* Collective. A rank whose peers are stuck in a call that failed here ends the job instead. */
struct mtest_tally mtest_agree(enum mtest_standing standing);
/* Collective. Until all ranks have come, it answers their mtest_agree. */
void mtest_verdict_end(struct mtest_verdict *verdict);

/* Tells the runner, or for a failure the user. */
void mtest_verdict_report(const char *id, const struct mtest_verdict *verdict, double seconds);

#endif
