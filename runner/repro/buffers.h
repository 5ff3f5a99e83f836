/* A reproducer's buffers, and the datatype that each has on each rank. */
#ifndef RUNNER_REPRO_BUFFERS_H
#define RUNNER_REPRO_BUFFERS_H

#include "runner/repro/steps.h"

enum buffer { SEND_BUFFER, RECV_BUFFER, RESULT_BUFFER, BUFFER_COUNT };

extern const char *const buffer_names[BUFFER_COUNT];

struct buffers {
    bool is_used[BUFFER_COUNT];
    GPtrArray *layouts[BUFFER_COUNT]; /* by world rank; null for a plain array */
    GPtrArray *derived;               /* those of the used buffers, each once */
    struct layouts of_id;
    struct dtp_layout *of_file;
};

struct buffers buffers_of(const struct steps *steps);
void buffers_clear(struct buffers *buffers);
typedef struct buffers Buffers;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Buffers, buffers_clear)

/* An expression for what the buffer's layout has, which may depend on the variable `world`. There
 * is one in `derived` for each such layout, and `plain` stands for an array. */
char *buffers_choose(const struct buffers *buffers, enum buffer buffer, const GPtrArray *derived,
                     const char *plain);
/* Whether some buffer's layout depends on the rank. */
bool buffers_differ_by_rank(const struct buffers *buffers);
/* One statement, in which each buffer takes the place of @, and its number that of #. */
void buffers_add_statement(const struct buffers *buffers, GString *text, const char *lead,
                           const char *format);

#endif
