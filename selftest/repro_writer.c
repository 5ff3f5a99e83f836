/* Usage: repro_writer BACKEND ID. Prints the cell's reproducer, and exits 1 if there is none. */
#include "runner/explain/repro.h"

#include <stdio.h>

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;

    g_autoptr(json_t) point = point_parse(argv[2]);
    g_autoptr(GString) source = repro_source(point, repro_vendor(point, argv[1]), argv[2]);
    return !source || fputs(source->str, stdout) < 0;
}
