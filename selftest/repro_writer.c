/* Usage: repro_writer BACKEND ID. Prints the cell's reproducer, and exits 1 if there is none. */
#include "runner/repro/source.h"

#include <stdio.h>

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;

    g_autofree struct cell_id *id = id_parse(argv[2]);
    g_autoptr(GString) source = repro_source(id, repro_vendor(id, argv[1]), argv[2]);
    return !source || fputs(source->str, stdout) < 0;
}
