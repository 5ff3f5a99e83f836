/* What each family of tests does in a reproducer, as C statements.
 *
 * They use the buffers send, recv and result. Each has an image on the host, which says first what
 * it holds, and then what it must hold. body.c fills in these words:
 *     $send, $send_origin, $send_count, $send_type, $send_extent    and the same for the other two
 *     $base, $op, $comm, $peers, $copy
 */
#ifndef RUNNER_REPRO_STEPS_H
#define RUNNER_REPRO_STEPS_H

#include "runner/repro/drawn_layout.h"

/* Lines end in a newline, and are indented only against each other. */
struct steps {
    const struct cell_id *id;
    GPtrArray *offers;     /* pairs of a name and the lines that declare it, if it is used */
    GString *before;       /* once */
    GString *holds, *gets; /* each turn, before and after the buffers are filled */
    GString *act;          /* each turn */
    GString *after;        /* once */
    unsigned blocks;       /* the most messages in one buffer */
    unsigned turns;
    bool is_persistent;
    bool has_origins;    /* each buffer its own, so that its data begins its allocation */
    bool is_local;       /* send has the even kind of memory, and recv the odd one */
    bool has_own_result; /* on the host: an array, or what a file holds */
    bool replaces;       /* recv is sent, too */
    const char *axes;    /* those of the family's own that are written, between blanks */
};

/* Some messages in a buffer. All are C expressions. */
struct load {
    const char *buffer;
    const char *block, *messages; /* null for 0 and for 1 */
    const char *from, *to;
    bool is_reduced; /* over the ranks up to `from` */
};

/* Whether the code has this name as a word. */
bool code_uses(const char *code, const char *name);
/* `head` is null, or lines of `if` and `for` that govern the statement. */
void steps_put(const struct steps *steps, GString *text, const char *head, struct load load);
/* Says that a buffer has so many messages, once, before its address is used. Where a family does
 * not, each has `blocks`. `head` is as above. */
void steps_reach(const struct steps *steps, const char *head, const char *buffer,
                 const char *messages);
/* Once `send` is the caller's again, what becomes of it must not reach the message. */
void steps_reuse_input(const struct steps *steps, const char *indent);
void steps_offer(struct steps *steps, const char *name, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
/* "MPI_Isend_c" for "isend" in a large-count cell. */
char *repro_function(const struct cell_id *id, const char *call);

/* Each takes the test's name without its folder. */
void steps_of_collective(const char *call, struct steps *steps);
void steps_of_exchange(const char *call, struct steps *steps);
void steps_of_access(const char *call, struct steps *steps);
void steps_of_file(const char *call, struct steps *steps);
void steps_of_packing(const char *call, struct steps *steps);

#endif
