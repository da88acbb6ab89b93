/* Multi-squaring by GFNI, which applies a bit matrix of 8 by 8 to eight bytes. So eight elements
 * take one pass, and one element reads only an eighth of the matrix. It stands in for the kl_power
 * of field/nibble_tables.h, whose tables do not fit the first-level cache. */

#define ELEMENT_BYTES (2 * CEIL_DIV(KL_DEGREE, 16)) /* even */

struct kl_power {
    lanes blocks[ELEMENT_BYTES]; /* lane q of [j][i] takes byte j to byte 8i + q */
    lanes weights;               /* lane r has the image of z^(8 WORDS r) */
};

static kl_power *power_blank(UNUSED const kl_curve *c) {
    kl_power *power = allocate(sizeof *power);
    return power ? memset(power, 0, sizeof *power) : NULL;
}

static void power_set(UNUSED const kl_curve *c, kl_power *power, int bit, const fe image) {
    uint8_t *blocks = (uint8_t *)power->blocks[bit / 8];
    for (int to = 0; to < KL_DEGREE; to++)
        blocks[to ^ 7] |= (WORD(image, to / 64) >> to % 64 & 1) << bit % 8;
    if (bit % (8 * WORDS) == 0)
        lanes_put(power->weights, bit / (8 * WORDS), image);
}

/* Byte b of lane q is b `along` + q `across`. */
INLINE __m512i byte_places(uint64_t along, uint64_t across) {
    const slice lane = {0, 1, 2, 3, 4, 5, 6, 7};
    return (__m512i)(0x0706050403020100 * along + lane * (0x0101010101010101 * across));
}

/* Lane q gets byte q of each lane. */
INLINE slice transposed(slice a) {
    return (slice)_mm512_permutexvar_epi8(byte_places(8, 1), (__m512i)a);
}

/* Each lane of `bytes` has the same byte of all eight elements. */
INLINE slice by_block(__m512i bytes, slice block) {
    return (slice)_mm512_gf2p8affine_epi64_epi8(bytes, (__m512i)block, 0);
}

NOINLINE void lanes_power(lanes r, const lanes a, const kl_power *power) {
    lanes bytes, sum = {0};
    EACH_LIMB(lanes, i) bytes[i] = transposed(a[i]);
    for (int j = 0; j < ELEMENT_BYTES; j += 2) {
        const __m512i first = _mm512_set1_epi64(((const uint64_t *)bytes)[j]);
        const __m512i second = _mm512_set1_epi64(((const uint64_t *)bytes)[j + 1]);
        EACH_LIMB(lanes, i) {
            sum[i] ^=
                by_block(first, power->blocks[j][i]) ^ by_block(second, power->blocks[j + 1][i]);
        }
    }
    EACH_LIMB(lanes, i) r[i] = transposed(sum[i]);
}

INLINE void power_iterate(UNUSED const kl_curve *c, lanes r, fe u, fe v, const kl_power *power) {
    const slice lane = {0, 1, 2, 3, 4, 5, 6, 7}, none = {0};
    EACH_LIMB(lanes, i) r[i] = slice_select(-(lane & 1), none + WORD(v, i), none + WORD(u, i));
    for (uint64_t first = 2; first < LANES; first += 2) {
        lanes image;
        lanes_power(image, r, power);
        lanes_select(r, (slice)(lane >= first), image, r);
    }
}

/* One element is cut into eight pieces of WORDS bytes. The map keeps products, so the image is the
 * sum of the pieces' images times their weights. */
NOINLINE void power_apply(const kl_curve *c, fe r, const fe a, const kl_power *power) {
    static const pair none;
    const pair *limbs[LANES + 1];
    UNROLLED for (int i = 0; i <= LANES; i++) limbs[i] = i / 2 < PAIRS ? &a[i / 2] : &none;
    const __m512i first = (__m512i)slice_from_pairs(limbs, 0);
    const __m512i last = _mm512_zextsi128_si512((__m128i)*limbs[LANES]);
    lanes sum = {0};
    UNROLLED for (int j = 0; j < WORDS; j++) {
        const __m512i places = _mm512_add_epi8(byte_places(WORDS, 0), _mm512_set1_epi8(j));
        const __m512i bytes = WORDS > 8 ? _mm512_permutex2var_epi8(first, places, last)
                                        : _mm512_permutexvar_epi8(places, first);
        EACH_LIMB(lanes, i) sum[i] ^= by_block(bytes, power->blocks[j][i]);
    }
    EACH_LIMB(lanes, i) sum[i] = transposed(sum[i]);
    lanes_mul(c, sum, sum, power->weights);
    EACH_LIMB(fe, i) {
        const slice even = sum[2 * i], odd = 2 * i + 1 < WORDS ? sum[2 * i + 1] : (slice){0};
        const __m512i four = (__m512i)(slice_low_words(even, odd) ^ slice_high_words(even, odd));
        const __m256i two = _mm512_castsi512_si256(four) ^ _mm512_extracti64x4_epi64(four, 1);
        r[i] = (pair)(_mm256_castsi256_si128(two) ^ _mm256_extracti128_si256(two, 1));
    }
}
