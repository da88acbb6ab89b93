/* Montgomery's ladder on v^2 = u^3 + A u^2 + u modulo 2^255 - 19, for A = 486662, as in RFC 7748.
 * It serves every Weierstrass model of that curve or its twist, and so Ed25519's too. Such a model
 * has x = s (u + A/3), for some s. */
#ifndef KL_CONSTANT_TIME_PRIME_CURVE25519_H
#define KL_CONSTANT_TIME_PRIME_CURVE25519_H

#include "constant_time/prime/jacobian.h"

#include KL_25519_HEADER

#define MONTGOMERY_A 486662

ARITHMETIC void ladder_mul(fe r, const fe a, const fe b) {
    COUNT(M, 1), COUNT(reductions, 1);
    loose_mul(r, a, b);
}

ARITHMETIC void ladder_sqr(fe r, const fe a) {
    COUNT(S, 1), COUNT(reductions, 1);
    loose_sqr(r, a);
}

typedef struct {
    fe X, Z;
} x_only;

/* The rungs become the double of one of them, which the mask chooses, and their sum. */
INLINE void ladder_step(x_only rung[2], uint64_t second, const fe u) {
    fe a, b, c, d, da, cb;
    COUNT(doublings, 1), COUNT(point_additions, 1), COUNT(additions, 8), COUNT(small_products, 1);
    loose_add(a, rung[0].X, rung[0].Z);
    loose_sub(d, rung[1].X, rung[1].Z);
    loose_sub(b, rung[0].X, rung[0].Z);
    loose_add(c, rung[1].X, rung[1].Z);
    ladder_mul(da, d, a);
    ladder_mul(cb, c, b);
    loose_choose(a, c, a, second);
    loose_choose(b, d, b, second);
    ladder_sqr(a, a);
    ladder_sqr(b, b);
    loose_sub(d, da, cb);
    loose_add(c, da, cb);
    ladder_sqr(d, d);
    loose_sub(da, a, b);
    loose_scale(cb, b, da);
    ladder_sqr(rung[1].X, c);
    ladder_mul(rung[0].X, a, b);
    ladder_mul(rung[1].Z, u, d);
    ladder_mul(rung[0].Z, da, cb);
}

/* A short element, into the engine's own form. */
NOINLINE void tighten(const kl_curve *c, fe a) {
    fe less;
    uint64_t borrow = 0;
    for (int i = 0; i < WORDS; i++)
        less[i] = word_sub(a[i], PRIME(c)->p[i], &borrow);
    fe_take_if(mask_if_zero(borrow), a, less);
    fe_load(c, a, a);
}

/* The x of kP and of (k + 1)P on the model. u is not 0. */
NOINLINE void climb(const kl_curve *c, x_only rung[2], const affine *p, const uint8_t *k,
                    size_t bits) {
    uint64_t u[KL_WORDS], last = 0;
    fe_sub(c, u, p->x, PRIME(c)->ladder.shift);
    fe_mul(c, u, u, PRIME(c)->ladder.inverse_scale);
    fe_store(c, u, u);
    x_only at[2] = {{.X = {1}}, {.Z = {1}}};
    fe_copy(at[1].X, u);
    for (size_t i = bits; i-- > 0 && !(i > 64 * KL_WORDS && interrupted_at(i));) {
        const uint64_t bit = mask_if_negative((uint64_t)k[i / 8] << (63 - i % 8));
        ladder_step(at, bit ^ last, u);
        last = bit;
    }
    for (int i = 0; i < 2; i++) {
        rung[i] = at[i];
        fe_take_if(last, rung[i].X, at[!i].X), fe_take_if(last, rung[i].Z, at[!i].Z);
        tighten(c, rung[i].X), tighten(c, rung[i].Z);
        fe_mul(c, u, rung[i].Z, PRIME(c)->ladder.shift);
        fe_mul(c, rung[i].X, rung[i].X, PRIME(c)->ladder.scale);
        fe_add(c, rung[i].X, rung[i].X, u);
    }
}

/* Brier and Joye: 2 y y0 = 2b + (a + x x0)(x + x0) - x1 (x - x0)^2. The point's y is not 0. */
NOINLINE void recover(const kl_curve *c, projective *r, const affine *p, const x_only rung[2]) {
    const uint64_t *X = rung[0].X, *Z = rung[0].Z;
    fe sum, difference, t, w;
    fe_mul(c, t, p->x, Z);
    fe_add(c, sum, t, X);
    fe_sub(c, difference, t, X);
    fe_mul(c, t, PRIME(c)->a, Z);
    fe_mul(c, w, p->x, X);
    fe_add(c, t, t, w);
    fe_mul(c, sum, sum, t);
    fe_sqr(c, t, Z);
    fe_mul(c, t, t, PRIME(c)->b);
    fe_add(c, t, t, t);
    fe_add(c, sum, sum, t);
    fe_mul(c, sum, sum, rung[1].Z);
    fe_sqr(c, difference, difference);
    fe_mul(c, difference, difference, rung[1].X);
    fe_sub(c, sum, sum, difference); /* y0 w Z^2, for w = 2 y Z1 */

    fe_add(c, w, p->y, p->y);
    fe_mul(c, w, w, rung[1].Z);
    fe_mul(c, r->z, w, Z);
    fe_mul(c, w, w, r->z);
    fe_mul(c, r->x, w, X);
    fe_mul(c, r->y, w, sum);

    projective negative;
    projective_from_affine(c, &negative, p);
    fe_negate(c, negative.y, negative.y);
    projective_take_if(fe_mask_if_zero(rung[1].Z), r, &negative);
}

static void ladder_product(const kl_curve *c, projective *r, const kl_point *point,
                           const uint8_t *k, size_t bits) {
    x_only rung[2];
    affine p;
    affine_load(c, &p, point);
    *r = (projective){0};
    if (p.finite && !fe_is_zero(p.y)) {
        climb(c, rung, &p, k, bits);
        recover(c, r, &p, rung);
    } else if (p.finite) { /* of order 2 */
        fe_copy(r->x, p.x);
        fe_take_if(~mask_if_zero(k[0] & 1), r->z, PRIME(c)->one);
    }
}

/* The curve is such a model if 3a = s^2 (3 - A^2) and 27b = s^3 A (2 A^2 - 9). */
void PASTE(KL_ENGINE, _find_ladder)(prime_curve *curve) {
    const kl_curve *c = &curve->head;
    static const uint64_t prime[KL_WORDS] = {-19, -1, -1, INT64_MAX};
    const uint64_t A = MONTGOMERY_A;
    fe square = {A * A - 3}, cube = {A * (2 * A * A - 9)}, shift = {A}, three = {3}, t;
    if (memcmp(PRIME(c)->p, prime, sizeof prime) || fe_is_zero(PRIME(c)->a))
        return;
    fe_load(c, square, square), fe_load(c, cube, cube);
    fe_load(c, shift, shift), fe_load(c, three, three);
    fe_negate(c, square, square);
    fe_mul(c, t, PRIME(c)->a, cube);
    fe_invert(c, t, t);
    fe_mul(c, t, t, PRIME(c)->b);
    fe_mul(c, t, t, square);
    fe_times(c, t, t, 3); /* s/3 */
    fe_mul(c, curve->ladder.shift, shift, t);
    fe_mul(c, curve->ladder.scale, three, t);
    fe_invert(c, curve->ladder.inverse_scale, curve->ladder.scale);
    fe_mul(c, t, t, curve->ladder.scale);
    fe_mul(c, t, t, square);
    curve->ladder.multiply = fe_equal(t, curve->a) ? ladder_product : NULL;
}

#endif
