#include "gpu/backend.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static _Thread_local char message[1024];
static _Thread_local bool call_has_failed;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

const char *gpu_error(void)
{
    return message;
}

void gpu_begin_call(void)
{
    call_has_failed = false;
}

enum gpu_status gpu_fail(enum gpu_status status, const char *format, ...)
{
    size_t length = 0;
    if (call_has_failed) {
        strncat(message, "; ", sizeof message - strlen(message) - 1);
        length = strlen(message);
    }
    call_has_failed = true;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message + length, sizeof message - length, format, arguments);
    va_end(arguments);
    return status;
}

enum gpu_status gpu_first_failure(enum gpu_status first, enum gpu_status second)
{
    return first != GPU_OK ? first : second;
}

/* A default mutex fails only when memory is corrupt. */
void gpu_lock(void)
{
    if (pthread_mutex_lock(&mutex) != 0)
        abort();
}

void gpu_unlock(void)
{
    if (pthread_mutex_unlock(&mutex) != 0)
        abort();
}

void gpu_set_uuid(struct gpu_device_info *info, const unsigned char uuid[16])
{
    for (size_t i = 0; i < 16; i++)
        snprintf(&info->id[2 * i], 3, "%02x", uuid[i]);
}
