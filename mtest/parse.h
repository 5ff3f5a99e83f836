/* Reads the values of options and variables. A bad one is fatal, and the message names it. */
#ifndef MTEST_PARSE_H
#define MTEST_PARSE_H

#include "dtp/types.h"

/* Ends the job with one message. Every rank must meet the same error. */
__attribute__((format(printf, 1, 2))) _Noreturn void mtest_usage_error(const char *format, ...);
_Noreturn void mtest_unknown(const char *what, const char *word, const char *const *choices);

unsigned long long mtest_parse_number(const char *what, const char *text, unsigned long long least,
                                      unsigned long long most);
/* The word's place among the choices, which a null pointer ends. */
size_t mtest_parse_choice(const char *what, const char *word, const char *const *choices);

const struct dtp_type *mtest_parse_type(const char *text);

/* Splits at commas. One free() releases the list, which a null pointer ends. */
char **mtest_split(const char *text, size_t *count);

#endif
