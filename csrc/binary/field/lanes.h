/* Moving elements into and out of lanes, and treating some lanes differently from others. */

INLINE void lanes_get(fe r, const lanes a, int lane) {
    EACH_LIMB(fe, i) r[i] = (pair){a[2 * i][lane], 2 * i + 1 < WORDS ? a[2 * i + 1][lane] : 0};
}

INLINE void lanes_put(lanes r, int lane, const fe a) {
    EACH_LIMB(lanes, i)((uint64_t *)&r[i])[lane] = WORD(a, i);
}

/* Lanes are partners if their numbers differ just in the bit `distance`. */
#define PARTNER(lane, distance) (lane ^ distance) % LANES
#define SECOND_IF_UPPER(lane, distance) lane + (lane & distance ? LANES : 0)
#define SHUFFLE_AT(distance, a, b, f)                                                              \
    (distance == 1   ? SHUFFLE(a, b, FOR_LANES(f, 1))                                              \
     : distance == 2 ? SHUFFLE(a, b, FOR_LANES(f, 2))                                              \
                     : SHUFFLE(a, b, FOR_LANES(f, 4)))

INLINE void lanes_exchange(lanes r, const lanes a, int distance) {
    EACH_LIMB(lanes, i) r[i] = SHUFFLE_AT(distance, a[i], a[i], PARTNER);
}

/* The lower partner is from u, and the upper one from v. */
INLINE void lanes_blend(lanes r, const lanes u, const lanes v, int distance) {
    EACH_LIMB(lanes, i) r[i] = SHUFFLE_AT(distance, u[i], v[i], SECOND_IF_UPPER);
}

/* The mask of the first so many lanes. */
INLINE slice first_lanes(int count) {
    return -(((slice){FOR_LANES(PARTNER, 0)} - count) >> 63);
}

INLINE void lanes_set_bit(lanes r, bool bit) {
    EACH_LIMB(lanes, i) r[i] = (slice){0} + (i == 0 && bit);
}

INLINE void lanes_set_constant(lanes r, const kl_constant *k) {
    EACH_LIMB(lanes, i) r[i] = (slice){0} + k->words[i];
}

/* r += k, uncounted. */
INLINE void lanes_xor_constant(lanes r, const kl_constant *k) {
    r[0] ^= k->words[0];
    if (RARELY(!k->is_zero && !k->is_one)) {
        for (int i = 1; i < WORDS; i++)
            r[i] ^= k->words[i];
    }
}

INLINE void lanes_select(lanes r, slice mask, const lanes if_set, const lanes if_clear) {
    EACH_LIMB(lanes, i) r[i] = slice_select(mask, if_set[i], if_clear[i]);
}

INLINE void lanes_xor_where(lanes r, slice mask, const lanes a) {
    EACH_LIMB(lanes, i) r[i] ^= mask & a[i];
}

INLINE slice lanes_are_zero(const lanes a) {
    slice any = {0};
    EACH_LIMB(lanes, i) any |= a[i];
    return (slice)(any == 0);
}

/* Two elements, word beside word: the form in which tables keep a point for lanes to fetch. */
typedef pair woven[WORDS];

INLINE void weave(woven r, const fe u, const fe v) {
    EACH_LIMB(woven, i) {
        r[i] = i % 2 ? pair_high_words(u[i / 2], v[i / 2]) : pair_low_words(u[i / 2], v[i / 2]);
    }
}

INLINE void prefetch_woven(const woven a) {
    UNROLLED for (int i = 0; i < WORDS + 3; i += 4) {
        __builtin_prefetch(a + MIN(i, WORDS - 1));
    }
}

/* Fetches a woven pair of elements for each lane. Its words lie `stride` pairs apart. */
INLINE void lanes_gather(lanes u, lanes v, const pair *const source[LANES], size_t stride) {
    EACH_LIMB(lanes, i) {
        slice even = slice_from_pairs(source, i * stride);
        slice odd = slice_from_pairs(source + 1, i * stride);
        u[i] = slice_low_words(even, odd);
        v[i] = slice_high_words(even, odd);
    }
}

INLINE void lanes_scatter(woven target[LANES], const lanes u, const lanes v) {
    EACH_LIMB(lanes, i) {
        slice even = slice_low_words(u[i], v[i]), odd = slice_high_words(u[i], v[i]);
        UNROLLED for (int lane = 0; lane < LANES; lane += 2) {
            target[lane][i] = ((pair *)&even)[lane / 2];
            target[lane + 1][i] = ((pair *)&odd)[lane / 2];
        }
    }
}
