/* The faults. Each works on the description of a call, whichever call that is. */
#ifndef FAULTS_FAULTS_H
#define FAULTS_FAULTS_H

#include "selftest/faults/alter.h"

struct fault {
    const char *name;
    bool collective; /* every rank takes part, not just the chosen one */

    /* Runs before the real call. */
    void (*prepare)(struct call *call);

    /* Runs in place of the real call. */
    void (*replace)(struct call *call);

    /* Changes the result; or changes the input for as long as the real call runs. */
    alteration *alter;
    alteration *alter_sent;

    /* Runs once the real call is complete; the status is null unless the caller will see one.
     * True only if the outcome is now wrong, so that a test which passes has missed it. */
    bool (*spoil)(struct call *call);
};

/* Null if there is none. */
const struct fault *fault_named(const char *name);

#endif
