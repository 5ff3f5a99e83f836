#include "dtp/scalar.h"

#include <string.h>

union scalar {
    uint8_t u8;
    uint16_t u16;
    uint32_t u32;
    uint64_t u64;
    float f;
    double d;
    long double ld;
};

uint64_t dtp_load_unsigned(const void *from, size_t size)
{
    union scalar value = { .ld = 0 };

    memcpy(&value, from, size);
    return size == 1 ? value.u8 : size == 2 ? value.u16 : size == 4 ? value.u32 : value.u64;
}

int64_t dtp_load_signed(const void *from, size_t size)
{
    uint64_t sign = UINT64_C(1) << (8 * size - 1);
    return (int64_t)((dtp_load_unsigned(from, size) ^ sign) - sign);
}

long double dtp_load_floating(const void *from, size_t size)
{
    union scalar value = { .ld = 0 };

    memcpy(&value, from, size);
    return size == sizeof(float) ? value.f : size == sizeof(double) ? value.d : value.ld;
}
