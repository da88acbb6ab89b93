/* x86-64 with AVX2: four lanes. Without VPCLMULQDQ, a product takes the two halves in turn. */

#include "field/pclmul/pairs.h"

#ifdef __VPCLMULQDQ__
#if KL_DEGREE != 283 /* whose polynomial's tail has factors that save shifts */
#define FOLD_SLICES_BY_PRODUCTS
#endif
#define SLICE_MUL(a, b, words) ((slice)_mm256_clmulepi64_epi128((__m256i)a, (__m256i)b, words))
#else
#define HALF_MUL(a, b, half, words)                                                                \
    _mm_clmulepi64_si128(_mm256_extracti128_si256((__m256i)a, half),                               \
                         _mm256_extracti128_si256((__m256i)b, half), words)
#define SLICE_MUL(a, b, words)                                                                     \
    ((slice)_mm256_set_m128i(HALF_MUL(a, b, 1, words), HALF_MUL(a, b, 0, words)))
#endif

INLINE slice slice_mul_even(slice a, slice b) {
    return SLICE_MUL(a, b, 0x00);
}

INLINE slice slice_mul_odd(slice a, slice b) {
    return SLICE_MUL(a, b, 0x11);
}

/* The squares of the low nibbles of a's bytes. The 32-bit quarters of each pair are taken in the
 * order 0, 2, 1, 3, so that interleaving bytes afterwards leaves each result in its own lane. */
INLINE __m256i square_nibbles(slice a, int shift, int odd) {
    const slice squares = {0x1514111005040100, 0x5554515045444140, 0x1514111005040100,
                           0x5554515045444140};
    slice nibbles = (slice)_mm256_shuffle_epi32((__m256i)a, 0xD8) >> shift & 0x0F0F0F0F0F0F0F0F;
    return _mm256_shuffle_epi8((__m256i)(squares << odd), (__m256i)nibbles);
}

INLINE slice slice_square_low(slice a) {
    return (slice)_mm256_unpacklo_epi8(square_nibbles(a, 0, 0), square_nibbles(a, 4, 0));
}

INLINE slice slice_square_high(slice a) {
    return (slice)_mm256_unpackhi_epi8(square_nibbles(a, 0, 0), square_nibbles(a, 4, 0));
}

#define slice_interleave slice_interleave
INLINE slice slice_interleave(slice even, slice odd, int half) {
    const __m256i low = square_nibbles(even, 0, 0) | square_nibbles(odd, 0, 1);
    const __m256i high = square_nibbles(even, 4, 0) | square_nibbles(odd, 4, 1);
    return (slice)(half ? _mm256_unpackhi_epi8(low, high) : _mm256_unpacklo_epi8(low, high));
}

#define slice_from_pairs(source, at)                                                               \
    ((slice)_mm256_set_m128i((__m128i)(source)[2][at], (__m128i)(source)[0][at]))
