/* A reproducer's start_gpu, allocate and copy, for each vendor. */
#ifndef RUNNER_REPRO_VENDORS_H
#define RUNNER_REPRO_VENDORS_H

struct vendor {
    const char *name;
    const char *usual_flags; /* for a reader */
    const char *flags;       /* that work on this machine */
    const char *header;
    const char *start;
    const char *allocations[4]; /* expressions that set `memory`, by kind; null for malloc */
    const char *copy;
};

/* By the name of its back end. Any other name gives the host's, which has no flags. */
const struct vendor *vendor_named(const char *name);

#endif
