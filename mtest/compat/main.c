/* The main of a test that defines run(). It is alone in this file, so that the linker takes it
 * from the library only for a program that has none. */
#include "mtest/compat/mpitest.h"
#include "mtest/fatal.h"

int run(const char *arguments);

static char *join(int count, char *const *words)
{
    size_t size = 1;

    for (int i = 0; i < count; i++)
        size += strlen(words[i]) + 1;

    char *text = mtest_resize(NULL, size, 1);
    char *end = text;

    *end = '\0';
    for (int i = 0; i < count; i++)
        end = stpcpy(stpcpy(end, i > 0 ? " " : ""), words[i]);
    return text;
}

int main(int argc, char **argv)
{
    MTest_Init(&argc, &argv);

    char *arguments = join(argc - 1, argv + 1);
    const int errors = run(arguments);

    free(arguments);
    MTest_Finalize(errors);
    return MTestReturnValue(errors);
}
