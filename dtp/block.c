#include "dtp/block.h"

#include <pthread.h>

#include "dtp/content.h"

typedef uint32_t vector __attribute__((vector_size(32), aligned(1), may_alias));

enum { VECTOR = sizeof(vector), VECTOR_WORDS = VECTOR / sizeof(uint32_t) };

/* One fixed random word for each place in a block. */
static _Alignas(64) uint32_t places[DTP_BLOCK / sizeof(uint32_t)];
static pthread_once_t places_once = PTHREAD_ONCE_INIT;

/* The finaliser of SplitMix64. */
static uint64_t scramble(uint64_t x)
{
    x = (x ^ (x >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    x = (x ^ (x >> 27)) * UINT64_C(0x94d049bb133111eb);
    return x ^ (x >> 31);
}

uint64_t dtp_mix(uint64_t key, uint64_t value)
{
    const uint64_t golden_ratio = UINT64_C(0x9e3779b97f4a7c15);

    return scramble(scramble(key + golden_ratio) + value * golden_ratio);
}

uint64_t dtp_mix_text(uint64_t key, const char *text)
{
    /* The terminator counts, so that "ab" then "c" differs from "a" then "bc". */
    do
        key = dtp_mix(key, (unsigned char)*text);
    while (*text++);
    return key;
}

static void draw_places(void)
{
    for (size_t i = 0; i < sizeof places / sizeof *places; i++)
        places[i] = (uint32_t)dtp_mix(0, i);
}

/* The costly hash is made once a block. It picks the multiply-shift function that each word gets.
 */
static inline void hash_places(uint64_t seed, const uint8_t *keep, const uint8_t *force,
                               uint8_t *out)
{
    const uint32_t term = (uint32_t)seed;
    const uint32_t factor = (uint32_t)(seed >> 32) | 1;

    for (size_t at = 0; at < DTP_BLOCK; at += VECTOR) {
        vector x = (*(const vector *)&places[at / sizeof *places] + term) * factor;

        x ^= x >> 16;
        if (keep)
            x = (x & *(const vector *)(keep + at)) | *(const vector *)(force + at);
        *(vector *)(out + at) = x;
    }
}

DTP_FOR_AVX2 static void hash_places_avx2(uint64_t seed, const uint8_t *keep, const uint8_t *force,
                                          uint8_t *out)
{
    hash_places(seed, keep, force, out);
}

void dtp_block_masked_noise(uint64_t key, uint64_t block, const uint8_t *keep, const uint8_t *force,
                            void *out)
{
    pthread_once(&places_once, draw_places);
    (DTP_HAS_AVX2 ? hash_places_avx2 : hash_places)(dtp_mix(key, block), keep, force, out);
}

void dtp_block_noise(uint64_t key, uint64_t block, void *out)
{
    dtp_block_masked_noise(key, block, NULL, NULL, out);
}

void dtp_block_invert(uint8_t *bytes, size_t size)
{
    size_t at = 0;

    for (; at + VECTOR <= size; at += VECTOR)
        *(vector *)(bytes + at) = ~*(vector *)(bytes + at);
    for (; at < size; at++)
        bytes[at] = (uint8_t)~bytes[at];
}

static inline bool differs(const uint8_t *a, const uint8_t *b, const uint8_t *mask, size_t size)
{
    vector changed = { 0 };
    uint32_t any = 0;
    size_t at = 0;

    for (; at + VECTOR <= size; at += VECTOR)
        changed |=
            (*(const vector *)(a + at) ^ *(const vector *)(b + at)) & *(const vector *)(mask + at);
    for (; at < size; at++)
        any |= (a[at] ^ b[at]) & mask[at];
    for (int i = 0; i < VECTOR_WORDS; i++)
        any |= changed[i];
    return any != 0;
}

DTP_FOR_AVX2 static bool differs_avx2(const uint8_t *a, const uint8_t *b, const uint8_t *mask,
                                      size_t size)
{
    return differs(a, b, mask, size);
}

bool dtp_block_differs(const uint8_t *a, const uint8_t *b, const uint8_t *mask, size_t size)
{
    return (DTP_HAS_AVX2 ? differs_avx2 : differs)(a, b, mask, size);
}
