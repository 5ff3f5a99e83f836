/* Vector work on blocks of bytes, which need no alignment. Private to dtp. */
#ifndef DTP_BLOCK_H
#define DTP_BLOCK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { DTP_BLOCK = 1024 };

/* A function marked DTP_FOR_AVX2 holds a second copy of all it calls in its file. */
#if defined(__x86_64__) && !defined(DTP_PORTABLE)
#define DTP_FOR_AVX2 __attribute__((target("avx2"), flatten))
#define DTP_HAS_AVX2 __builtin_cpu_supports("avx2")
#else
#define DTP_FOR_AVX2
#define DTP_HAS_AVX2 false
#endif

/* Block number `block` of the endless noise that `key` names. */
void dtp_block_noise(uint64_t key, uint64_t block, void *out);

/* The same, as (noise & keep) | force. */
void dtp_block_masked_noise(uint64_t key, uint64_t block, const uint8_t *keep, const uint8_t *force,
                            void *out);

void dtp_block_invert(uint8_t *bytes, size_t size);

/* Whether any bit that is set in `mask` differs. */
bool dtp_block_differs(const uint8_t *a, const uint8_t *b, const uint8_t *mask, size_t size);

#endif
