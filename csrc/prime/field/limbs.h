/* Eight limbs of 52 bits, one from each lane. All that lanes need of AVX-512 IFMA is here, and the
 * emulated build has the same in plain C, so that any processor can test them. */

#define LANES 8
#define LANE_MASK ((INT64_C(1) << 52) - 1)

/* A mask has all ones or all zeros in each lane, as a comparison gives it. */
typedef long long limbs __attribute__((vector_size(8 * LANES), may_alias));
typedef unsigned long long unsigned_limbs __attribute__((vector_size(8 * LANES)));

#ifdef KL_EMULATED_LANES
#define WIDE

/* t[0] and t[1] take the halves of a b. Only the low 52 bits of a and b count. */
NOINLINE void add_limb_product(limbs *t, limbs a, limbs b) {
    for (int lane = 0; lane < LANES; lane++) {
        const uint128 product = (uint128)(a[lane] & LANE_MASK) * (b[lane] & LANE_MASK);
        t[0][lane] += (int64_t)(product & LANE_MASK), t[1][lane] += (int64_t)(product >> 52);
    }
}

NOINLINE limbs gather_limbs(const limbs *first, limbs places) {
    for (int lane = 0; lane < LANES; lane++)
        places[lane] = ((const long long *)first)[places[lane]];
    return places;
}

NOINLINE bool any_lane(limbs mask) {
    return memcmp(&mask, &(limbs){0}, sizeof mask);
}
#else
#include <immintrin.h>

#define WIDE __attribute__((target("avx512f,avx512ifma")))

WIDE INLINE void add_limb_product(limbs *t, limbs a, limbs b) {
    t[0] = _mm512_madd52lo_epu64(t[0], a, b);
    t[1] = _mm512_madd52hi_epu64(t[1], a, b);
}

WIDE INLINE limbs gather_limbs(const limbs *first, limbs places) {
    return _mm512_i64gather_epi64(places, first, 8);
}

WIDE INLINE bool any_lane(limbs mask) {
    return _mm512_test_epi64_mask(mask, mask);
}
#endif

WIDE INLINE limbs in_each_lane(int64_t value) {
    return (limbs){0} + value;
}

/* Word j of rows[i] becomes word i of rows[j]. */
WIDE INLINE void transpose(limbs rows[LANES]) {
    limbs twos[LANES], fours[LANES];
    UNROLLED for (int i = 0; i < LANES; i += 2) {
        twos[i] = SHUFFLE(rows[i], rows[i + 1], 0, 8, 2, 10, 4, 12, 6, 14);
        twos[i + 1] = SHUFFLE(rows[i], rows[i + 1], 1, 9, 3, 11, 5, 13, 7, 15);
    }
    UNROLLED for (int j = 0; j < LANES / 2; j++) {
        const int i = j + (j & 2);
        fours[i] = SHUFFLE(twos[i], twos[i + 2], 0, 1, 8, 9, 4, 5, 12, 13);
        fours[i + 2] = SHUFFLE(twos[i], twos[i + 2], 2, 3, 10, 11, 6, 7, 14, 15);
    }
    UNROLLED for (int i = 0; i < LANES / 2; i++) {
        rows[i] = SHUFFLE(fours[i], fours[i + 4], 0, 1, 2, 3, 8, 9, 10, 11);
        rows[i + 4] = SHUFFLE(fours[i], fours[i + 4], 4, 5, 6, 7, 12, 13, 14, 15);
    }
}
