/* For gpu.bats: opens the named back end, and prints what came of it. */
#include "gpu/gpu.h"

#include <stdio.h>

int main(int argc, char **argv)
{
    if (argc != 2) {
        fprintf(stderr, "usage: %s BACK_END\n", argv[0]);
        return 2;
    }
    const enum gpu_status status = gpu_open(argv[1], 0);
    if (status != GPU_OK) {
        printf("%s: %s\n", status == GPU_ABSENT ? "absent" : "broken", gpu_error());
        return 1;
    }
    printf("open: %s\n", gpu_name());
    return gpu_close() == GPU_OK ? 0 : 1;
}
