#include "selftest/faults/support.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void injector_die(const char *format, ...)
{
    char text[512];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(text, sizeof(text), format, arguments);
    va_end(arguments);
    fprintf(stderr, "fault injector: %s\n", text);
    _Exit(2);
}

void injector_check(int code, const char *call)
{
    if (code != 0)
        injector_die("%s returned %d", call, code);
}

void *injector_alloc(size_t bytes)
{
    void *memory = calloc(bytes ? bytes : 1, 1);

    if (!memory)
        injector_die("no memory for %zu bytes", bytes);
    return memory;
}
