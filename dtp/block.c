#include "dtp/block.h"

#include <assert.h>
#include <pthread.h>
#include <string.h>

#include "dtp/content.h"

#define ALWAYS_INLINE static inline __attribute__((always_inline))

typedef uint32_t vector __attribute__((vector_size(32), aligned(1), may_alias));
typedef uint64_t wide_vector __attribute__((vector_size(32)));

enum { VECTOR = sizeof(vector) };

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

/* Loops call this form: position-independent code cannot inline an exported function. */
ALWAYS_INLINE uint64_t mix(uint64_t key, uint64_t value)
{
    const uint64_t golden_ratio = UINT64_C(0x9e3779b97f4a7c15);

    return scramble(scramble(key + golden_ratio) + value * golden_ratio);
}

uint64_t dtp_mix(uint64_t key, uint64_t value)
{
    return mix(key, value);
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

ALWAYS_INLINE bool any_bit(const vector *bits)
{
    const wide_vector wide = (wide_vector)*bits;

    return (wide[0] | wide[1] | wide[2] | wide[3]) != 0;
}

/* Writes `out`, or else compares `found` up to its first wrong block; returns the blocks done.
 * The costly hash is made once a block, and picks the multiply-shift function for its words. */
ALWAYS_INLINE size_t walk(const struct dtp_stream *stream, size_t first, size_t blocks, bool masked,
                          bool writes, uint8_t *out, const uint8_t *found)
{
    const struct dtp_masks masks = stream->masks;
    const uint64_t key = stream->key;
    const uint32_t invert = -(uint32_t)stream->complement;
    const size_t period = stream->period;
    const size_t step = masked ? DTP_BLOCK % period : 0;
    size_t phase = masked ? first * DTP_BLOCK % period : 0;
    uint64_t seed = mix(key, first);

    for (size_t block = 0; block < blocks; block++) {
        const uint32_t term = (uint32_t)seed;
        const uint32_t factor = (uint32_t)(seed >> 32) | 1;
        vector changed = { 0 };

        seed = mix(key, first + block + 1);
#pragma GCC unroll 4
        for (size_t at = 0; at < DTP_BLOCK; at += VECTOR) {
            vector x = (*(const vector *)((const uint8_t *)places + at) + term) * factor;

            x ^= x >> 16;
            if (masked)
                x = (x & *(const vector *)(masks.keep + phase + at)) |
                    *(const vector *)(masks.force + phase + at);
            x ^= invert;
            if (writes) {
                *(vector *)(out + block * DTP_BLOCK + at) = x;
            } else {
                x ^= *(const vector *)(found + block * DTP_BLOCK + at);
                if (masked)
                    x &= *(const vector *)(masks.significant + phase + at);
                changed |= x;
            }
        }
        if (any_bit(&changed))
            return block;
        phase += step;
        if (phase >= period)
            phase -= period;
    }
    return blocks;
}

/* Constant arguments give each case a loop of its own. */
ALWAYS_INLINE size_t walk_cases(const struct dtp_stream *stream, size_t first, size_t blocks,
                                uint8_t *out, const uint8_t *found)
{
    if (out)
        return stream->masks.all_free ? walk(stream, first, blocks, false, true, out, NULL)
                                      : walk(stream, first, blocks, true, true, out, NULL);
    return stream->masks.all_free ? walk(stream, first, blocks, false, false, NULL, found)
                                  : walk(stream, first, blocks, true, false, NULL, found);
}

DTP_FOR_AVX2 static size_t walk_avx2(const struct dtp_stream *stream, size_t first, size_t blocks,
                                     uint8_t *out, const uint8_t *found)
{
    return walk_cases(stream, first, blocks, out, found);
}

static size_t walk_stream(const struct dtp_stream *stream, size_t first, size_t blocks,
                          uint8_t *out, const uint8_t *found)
{
    assert(out || found);
    pthread_once(&places_once, draw_places);
    return DTP_HAS_AVX2 ? walk_avx2(stream, first, blocks, out, found)
                        : walk_cases(stream, first, blocks, out, found);
}

void dtp_stream_write(const struct dtp_stream *stream, size_t first_block, size_t blocks, void *out)
{
    walk_stream(stream, first_block, blocks, out, NULL);
}

size_t dtp_stream_match(const struct dtp_stream *stream, size_t first_block, size_t blocks,
                        const void *found)
{
    return walk_stream(stream, first_block, blocks, NULL, found);
}

/* One block of a stream with no masks, in a form that suits vectors of any width. */
static void noise(uint64_t seed, uint8_t *restrict out)
{
    const uint32_t term = (uint32_t)seed;
    const uint32_t factor = (uint32_t)(seed >> 32) | 1;

    for (size_t i = 0; i < sizeof places / sizeof *places; i++) {
        uint32_t x = (places[i] + term) * factor;

        x ^= x >> 16;
        memcpy(out + i * sizeof x, &x, sizeof x);
    }
}

DTP_FOR_AVX2 static void noise_avx2(uint64_t seed, uint8_t *restrict out)
{
    noise(seed, out);
}

DTP_FOR_AVX512 static void noise_avx512(uint64_t seed, uint8_t *restrict out)
{
    noise(seed, out);
}

void dtp_block_noise(uint64_t key, uint64_t block, void *out)
{
    pthread_once(&places_once, draw_places);
    DTP_WIDEST(noise)(mix(key, block), out);
}

void dtp_block_invert(uint8_t *bytes, size_t size)
{
    size_t at = 0;

    for (; at + VECTOR <= size; at += VECTOR)
        *(vector *)(bytes + at) = ~*(vector *)(bytes + at);
    for (; at < size; at++)
        bytes[at] = (uint8_t)~bytes[at];
}

ALWAYS_INLINE bool differs(const uint8_t *a, const uint8_t *b, const uint8_t *mask, size_t size)
{
    vector changed = { 0 };
    uint32_t any = 0;
    size_t at = 0;

    for (; at + VECTOR <= size; at += VECTOR)
        changed |=
            (*(const vector *)(a + at) ^ *(const vector *)(b + at)) & *(const vector *)(mask + at);
    for (; at < size; at++)
        any |= (a[at] ^ b[at]) & mask[at];
    return any != 0 || any_bit(&changed);
}

DTP_FOR_AVX2 static bool differs_avx2(const uint8_t *a, const uint8_t *b, const uint8_t *mask,
                                      size_t size)
{
    return differs(a, b, mask, size);
}

bool dtp_block_differs(const uint8_t *a, const uint8_t *b, const uint8_t *mask, size_t size)
{
    return DTP_HAS_AVX2 ? differs_avx2(a, b, mask, size) : differs(a, b, mask, size);
}

ALWAYS_INLINE size_t count_unlike(const uint8_t *bytes, size_t size, uint8_t value)
{
    typedef uint8_t byte_vector __attribute__((vector_size(VECTOR), aligned(1), may_alias));
    const uint64_t low_bytes = UINT64_C(0x00ff00ff00ff00ff);
    size_t like = 0;
    size_t at = 0;

    while (at + VECTOR <= size) {
        /* Each lane counts in one byte. */
        const size_t end = size - at > UINT8_MAX * VECTOR ? at + UINT8_MAX * VECTOR : size;
        byte_vector lanes = { 0 };

#pragma GCC unroll 4
        for (; at + VECTOR <= end; at += VECTOR)
            lanes -= (byte_vector)(*(const byte_vector *)(bytes + at) == value);

        const wide_vector pairs =
            ((wide_vector)lanes & low_bytes) + ((wide_vector)lanes >> 8 & low_bytes);

        like += (pairs[0] + pairs[1] + pairs[2] + pairs[3]) * UINT64_C(0x0001000100010001) >> 48;
    }
    for (; at < size; at++)
        like += bytes[at] == value;
    return size - like;
}

DTP_FOR_AVX2 static size_t count_unlike_avx2(const uint8_t *bytes, size_t size, uint8_t value)
{
    return count_unlike(bytes, size, value);
}

size_t dtp_block_count_unlike(const uint8_t *bytes, size_t size, uint8_t value)
{
    return DTP_HAS_AVX2 ? count_unlike_avx2(bytes, size, value) : count_unlike(bytes, size, value);
}
