/* A test with no main. It prints its arguments, and returns the number that they start with. */
#include "mtest/compat/mpitest.h"

int run(const char *arguments);

int run(const char *arguments)
{
    MTestPrintfMsg(2, "[%s]\n", arguments);
    return (int)strtol(arguments, NULL, 10);
}
