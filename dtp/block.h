/* Vector work on blocks of bytes, which need no alignment. Private to dtp. */
#ifndef DTP_BLOCK_H
#define DTP_BLOCK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "dtp/masks.h"

/* A block of noise is one 64-bit number for each element of a batch. */
enum { DTP_BLOCK = 1024, DTP_BATCH = DTP_BLOCK / sizeof(uint64_t) };

/* A function marked DTP_FOR_... holds its own copy of all it calls in its file. */
#if defined(__x86_64__) && !defined(DTP_PORTABLE)
#define DTP_FOR_AVX2 __attribute__((target("avx2"), flatten))
#define DTP_HAS_AVX2 __builtin_cpu_supports("avx2")
#define DTP_FOR_AVX512 __attribute__((target("avx512f,avx512bw,avx512dq,avx512vl"), flatten))
#define DTP_HAS_AVX512                                                                             \
    (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&                   \
     __builtin_cpu_supports("avx512vl"))
#else
#define DTP_FOR_AVX2
#define DTP_HAS_AVX2 false
#define DTP_FOR_AVX512
#define DTP_HAS_AVX512 false
#endif

/* The best for this CPU of `name`, `name`_avx2 and `name`_avx512. */
#define DTP_WIDEST(name) (DTP_HAS_AVX512 ? name##_avx512 : DTP_HAS_AVX2 ? name##_avx2 : (name))

/* Block number `block` of the endless noise that `key` names. */
void dtp_block_noise(uint64_t key, uint64_t block, void *out);

/* Noise made valid for a type: (noise & keep) | force. */
struct dtp_stream {
    uint64_t key;
    struct dtp_masks masks; /* for offset 0 */
    size_t period;          /* of the masks */
    bool complement;
};

void dtp_stream_write(const struct dtp_stream *stream, size_t first_block, size_t blocks,
                      void *out);

/* How many blocks are right before the first wrong one. */
size_t dtp_stream_match(const struct dtp_stream *stream, size_t first_block, size_t blocks,
                        const void *found);

void dtp_block_invert(uint8_t *bytes, size_t size);

/* Whether any bit that is set in `mask` differs. */
bool dtp_block_differs(const uint8_t *a, const uint8_t *b, const uint8_t *mask, size_t size);

/* How many bytes differ from `value`. */
size_t dtp_block_count_unlike(const uint8_t *bytes, size_t size, uint8_t value);

#endif
