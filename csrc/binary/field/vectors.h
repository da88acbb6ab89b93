/* The vector types under all binary field arithmetic, and the choice of back end.
 *
 * A `pair` is two 64-bit words and a `slice` is LANES of them. Exclusive-or, masks and shifts are
 * the compiler's vector operators. A back end supplies the carry-less arithmetic:
 *
 *   pair_mul_across(a)            a[0] * a[1]
 *   pair_square_low(a), _high     a[0]^2, a[1]^2
 *   slice_mul_even(a, b), _odd    a[i] * b[i] for even or odd i, each in the pair that holds lane i
 *   slice_square_low(a), _high    the low or high word of a[i]^2, in lane i
 *
 * It may also define, as macros, faster forms of the functions that are guarded below. With
 * FOLD_SLICES_BY_PRODUCTS, or FOLD_PAIRS_BY_PRODUCTS and PAIR_MUL, its multiplier helps to reduce.
 * With the macro slice_interleave(even, odd, half), which takes the bits of the low or the high
 * halves of two words in turn, it reduces a square before spreading it. With POWERS_BY_MATRICES,
 * its multi-squarings are those of field/vpclmul/matrices.h. With PRODUCTS_BY_COMB, its
 * products of elements are those of field/portable/comb.h.
 */
#ifndef KL_FIELD_VECTORS_H
#define KL_FIELD_VECTORS_H

#include "counting.h"

#define LANES KL_LANES

typedef uint64_t pair __attribute__((vector_size(16), may_alias));
typedef uint64_t slice __attribute__((vector_size(8 * LANES), may_alias));

#if LANES == 2
#define FOR_LANES(f, n) f(0, n), f(1, n)
#elif LANES == 4
#define FOR_LANES(f, n) f(0, n), f(1, n), f(2, n), f(3, n)
#elif LANES == 8
#define FOR_LANES(f, n) f(0, n), f(1, n), f(2, n), f(3, n), f(4, n), f(5, n), f(6, n), f(7, n)
#endif
#define WORD_OF_PAIR(lane, word) (lane & ~1) + word + lane % 2 * LANES

/* (a[0], b[0]) and (a[1], b[1]); on slices, the same within each pair. */
INLINE pair pair_low_words(pair a, pair b) {
    return SHUFFLE(a, b, 0, 2);
}

INLINE pair pair_high_words(pair a, pair b) {
    return SHUFFLE(a, b, 1, 3);
}

INLINE slice slice_low_words(slice a, slice b) {
    return SHUFFLE(a, b, FOR_LANES(WORD_OF_PAIR, 0));
}

INLINE slice slice_high_words(slice a, slice b) {
    return SHUFFLE(a, b, FOR_LANES(WORD_OF_PAIR, 1));
}

/* The two words in the middle of four. */
INLINE pair pair_straddle(pair high, pair low) {
    return SHUFFLE(low, high, 1, 2);
}

#include KL_BACKEND_HEADER

/* In each lane, the 64 bits of (high, low) from bit n up, for 0 < n < 64. */
#ifndef slice_funnel
#define slice_funnel(high, low, n) ((low) >> (n) ^ (high) << (64 - (n)))
#define pair_funnel slice_funnel
#endif

/* The pairs source[0][at], source[2][at] and so on, side by side. */
#ifndef slice_from_pairs
INLINE slice slice_from_pairs(const pair *const *source, size_t at) {
    slice joined;
    UNROLLED for (int i = 0; i < LANES; i += 2) {
        ((pair *)&joined)[i / 2] = source[i][at];
    }
    return joined;
}
#endif

/* A mask is a slice whose lanes are all ones or all zeros. */
INLINE slice slice_select(slice mask, slice if_set, slice if_clear) {
    return if_clear ^ (mask & (if_set ^ if_clear));
}

INLINE bool slice_all(slice mask) {
    uint64_t all = mask[0];
    for (int lane = 1; lane < LANES; lane++)
        all &= mask[lane];
    return all;
}

#endif
