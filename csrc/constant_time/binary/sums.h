/* Sums of secretly chosen points, one to a lane, in the (x, s) coordinates of koblitz/xs.h. Among
 * points of odd order their one formula has no exceptions. */
#ifndef KL_CONSTANT_TIME_BINARY_SUMS_H
#define KL_CONSTANT_TIME_BINARY_SUMS_H

#include "constant_time/binary/inversion.h"
#include "koblitz/xs.h"

/* The multiplier for any point. */
typedef struct {
    kl_multiplier head;
    const kl_tau_windows *windows;
    inverter inverter;
    diagonals matrices[];
} general;

INLINE uint64_t fe_mask_if_zero(const fe a) {
    pair any = {0};
    EACH_LIMB(fe, i) any |= a[i];
    return mask_if_zero(any[0] | any[1]);
}

INLINE void fe_select(fe r, uint64_t mask, const fe if_set, const fe if_clear) {
    EACH_LIMB(fe, i) r[i] = if_clear[i] ^ (mask & (if_set[i] ^ if_clear[i]));
}

/* (x, y), or infinity where the mask says so. */
INLINE void secret_store(const kl_curve *c, kl_point *r, fe x, fe y, uint64_t infinite) {
    EACH_LIMB(fe, i) x[i] &= ~infinite, y[i] &= ~infinite;
    fe_store(c, r->x, x);
    fe_store(c, r->y, y);
    r->finite = infinite + 1;
    CHECK(kl_contains(c, r));
}

/* Hidden as a word's mask is. With AVX-512 the compiler would otherwise mask the loads. */
INLINE slice slice_mask_if_negative(slice a) {
    slice mask = -(a >> 63);
    __asm__("" : "+m"(mask));
    return mask;
}

/* A finite point in each lane. */
typedef struct {
    lanes x, s;
} entry;

/* In each lane, the entry for its digit, which is digits[lane * stride]. Entry i is for i + 1, and
 * all are read. */
NOINLINE void choose(addend *r, const entry *entries, int count, const int8_t *digits, int stride) {
    slice signs = {0};
    lanes x = {0}, s = {0};
    UNROLLED for (int lane = 0; lane < LANES; lane++) signs[lane] = digits[lane * stride];
    const slice negative = slice_mask_if_negative(signs), sizes = (signs ^ negative) - negative;
    for (int e = 0; e < count; e++) {
        const slice wanted = slice_mask_if_negative((sizes ^ (uint64_t)(e + 1)) - 1);
        lanes_xor_where(x, wanted, entries[e].x);
        lanes_xor_where(s, wanted, entries[e].s);
    }
    lanes_xor_where(s, negative, x);
    addend_set(r, x, s, slice_mask_if_negative(-sizes));
}

/* r = the sum of all the lanes of p. */
NOINLINE void sum_finish(const inverter *inverter, kl_point *r, lanes_xs *p) {
    const kl_curve *c = inverter->curve;
    fe X, S, Z, x, y, inverse;
    lanes_xs_join(c, X, S, Z, p);
    secret_invert(inverter, inverse, Z);
    xs_to_affine(c, x, y, X, S, inverse);
    secret_store(c, r, x, y, fe_mask_if_zero(Z));
}

#endif
