/* The inside of a list of options. */
#ifndef MTEST_COMPAT_ARGLIST_H
#define MTEST_COMPAT_ARGLIST_H

#include "mtest/compat/mtest_common.h"

struct mtest_arg {
    char *key; /* without its dash; the value lies in the same allocation */
    char *value;
};

struct MTestArgList {
    struct mtest_arg *args;
    size_t count;
};

/* Fatal unless `text`, the value of option `key` or else a list's item, is in that range. */
long mtest_arg_number(const char *key, const char *text, long least, long most);

#endif
