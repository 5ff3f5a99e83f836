#include "mtest/parse.h"

#include <ctype.h>
#include <errno.h>
#include <mpi.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "dtp/signature.h"
#include "dtp/spelling.h"
#include "mtest/fatal.h"
#include "mtest/launcher.h"

void mtest_usage_error(const char *format, ...)
{
    char message[1024];
    va_list arguments;
    int started = 0;
    int rank = 0;

    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);

    MTEST_MUST(PMPI_Initialized(&started));
    if (started || mtest_local_rank() < 0)
        mtest_fatal("%s", message);

    /* If the other ranks just left, the launcher could end rank 0 before it has spoken. */
    MTEST_MUST(PMPI_Init(NULL, NULL));
    MTEST_MUST(PMPI_Comm_rank(MPI_COMM_WORLD, &rank));
    if (rank == 0)
        mtest_say_fatal(message, "");
    MTEST_MUST(PMPI_Barrier(MPI_COMM_WORLD));
    MTEST_MUST(PMPI_Finalize());
    exit(1);
}

void mtest_unknown(const char *what, const char *word, const char *const *choices)
{
    mtest_usage_error("unknown %s '%s'; did you mean '%s'?", what, word,
                      dtp_nearest(word, choices));
}

unsigned long long mtest_parse_number(const char *what, const char *text, unsigned long long least,
                                      unsigned long long most)
{
    char *end = NULL;

    errno = 0;
    const unsigned long long value = strtoull(text, &end, 10);

    if (!isdigit((unsigned char)*text) || *end || errno || value < least || value > most)
        mtest_usage_error("%s needs a whole number from %llu to %llu, not '%s'", what, least, most,
                          text);
    return value;
}

size_t mtest_parse_choice(const char *what, const char *word, const char *const *choices)
{
    for (size_t i = 0; choices[i]; i++) {
        if (strcmp(word, choices[i]) == 0)
            return i;
    }
    mtest_unknown(what, word, choices);
}

const struct dtp_type *mtest_parse_type(const char *text)
{
    char error[512];
    const struct dtp_type *type = dtp_signature_parse(text, error, sizeof error);

    if (!type)
        mtest_usage_error("%s", error);
    return type;
}

char **mtest_split(const char *text, size_t *count)
{
    const size_t length = strlen(text) + 1;

    *count = 1;
    for (const char *at = text; *at; at++)
        *count += *at == ',';

    char **words = mtest_resize(NULL, (*count + 1) * sizeof *words + length, 1);
    char *rest = memcpy(words + *count + 1, text, length);

    for (size_t i = 0; i <= *count; i++)
        words[i] = strsep(&rest, ",");
    return words;
}
