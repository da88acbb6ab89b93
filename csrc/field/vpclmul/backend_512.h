/* x86-64 with VPCLMULQDQ, GFNI and AVX-512 (BW, VL, VBMI2): eight lanes. */

#include "field/pclmul/pairs.h"

INLINE slice slice_mul_even(slice a, slice b) {
    return (slice)_mm512_clmulepi64_epi128((__m512i)a, (__m512i)b, 0x00);
}

INLINE slice slice_mul_odd(slice a, slice b) {
    return (slice)_mm512_clmulepi64_epi128((__m512i)a, (__m512i)b, 0x11);
}

/* The squares of one nibble of each of a's bytes, by a bit matrix whose byte 7 - i picks the bit
 * that goes to bit i. The 32-bit quarters of each pair are taken in the order 0, 2, 1, 3, so that
 * interleaving bytes afterwards leaves each result in its own lane. */
INLINE __m512i square_nibbles(slice a, int shift) {
    const __m512i matrix = _mm512_set1_epi64(0x0100020004000800LL << shift);
    return _mm512_gf2p8affine_epi64_epi8(_mm512_shuffle_epi32((__m512i)a, 0xD8), matrix, 0);
}

INLINE slice slice_square_low(slice a) {
    return (slice)_mm512_unpacklo_epi8(square_nibbles(a, 0), square_nibbles(a, 4));
}

INLINE slice slice_square_high(slice a) {
    return (slice)_mm512_unpackhi_epi8(square_nibbles(a, 0), square_nibbles(a, 4));
}

#define slice_funnel(high, low, n) ((slice)_mm512_shrdi_epi64((__m512i)(low), (__m512i)(high), n))
#define pair_funnel(high, low, n) ((pair)_mm_shrdi_epi64((__m128i)(low), (__m128i)(high), n))

#define slice_from_pairs slice_from_pairs
INLINE slice slice_from_pairs(const pair *const *source, size_t at) {
    __m512i joined = _mm512_castsi128_si512((__m128i)source[0][at]);
    joined = _mm512_inserti32x4(joined, (__m128i)source[2][at], 1);
    joined = _mm512_inserti32x4(joined, (__m128i)source[4][at], 2);
    return (slice)_mm512_inserti32x4(joined, (__m128i)source[6][at], 3);
}
