#include "mtest/compat/errors.h"

#include <stdarg.h>
#include <stdio.h>

#include "mtest/world.h"

static _Atomic int errors;

void mtest_compat_error(const char *format, ...)
{
    char message[1024];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    fprintf(stderr, "rank %d: %s\n", mtest_world()->rank, message);
    errors++;
}

int mtest_compat_error_count(void)
{
    return errors;
}
