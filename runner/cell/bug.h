/* What reports say of a bug of the catalogue. */
#ifndef RUNNER_CELL_BUG_H
#define RUNNER_CELL_BUG_H

enum bug_class { BUG_VIOLATION, BUG_UNSUPPORTED, BUG_DISPUTED };

/* Indexed by class, and ended by a null pointer. */
extern const char *const bug_class_names[];

struct bug_label {
    char *name, *title;
    enum bug_class class;
    char *upstream; /* a link, or null */
};

void bug_label_clear(struct bug_label *label);
/* "TITLE [NAME: violation; LINK]" */
char *bug_label_describe(const struct bug_label *label);

#endif
