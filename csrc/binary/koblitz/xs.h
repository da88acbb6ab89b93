/* The (x, s) coordinates of Pornin, "Efficient and Complete Formulas for Binary Curves" (2022),
 * restated so that infinity is the neutral element. The fastest methods add in them.
 *
 * With s = y + x^2 + a x, a point is (X : S : Z : T), where x = X/Z, s = S/Z^2 and T = X Z.
 * Infinity is (1 : 1 : 0 : 0), and the negative of a point has S + T.
 *
 * One formula adds all points, infinite, equal and opposite ones too, unless they differ by the
 * point of order 2, which no two points of the subgroup do. Then the result is all zero, and so is
 * every sum that it enters. So lanes need no branches, and one test at the end finds the failure.
 */
#ifndef KL_KOBLITZ_XS_H
#define KL_KOBLITZ_XS_H

#include "group/affine.h"

#define ELEMENT fe
#include "koblitz/xs_formulas.h"
#undef ELEMENT

#define ELEMENT lanes
#include "koblitz/xs_formulas.h"
#undef ELEMENT

/* r = (x1, s1) + (x2, s2) on a Koblitz curve: the same formula with Z1 = Z2 = 1, in 5M + 1S. */
NOINLINE void lanes_xs_add_two_affine(const kl_curve *c, lanes_xs *r, const lanes x1,
                                      const lanes s1, const lanes x2, const lanes s2) {
    lanes XX, SS, D, E, F;
    COUNT(point_additions, LANES);
    lanes_mul(c, XX, x1, x2);
    lanes_add(D, s1, x1);
    lanes_add(E, s2, x2);
    lanes_mul(c, SS, s1, s2);
    lanes_mul(c, D, D, E);
    lanes_sqr(c, F, XX);
    lanes_copy(r->X, F);
    lanes_xor_constant(r->X, &c->b);
    lanes_add(r->Z, D, SS);
    if (!c->a.is_zero) {
        lanes_add(SS, SS, XX);
        lanes_add(D, D, XX);
    }
    lanes_mul(c, SS, SS, F);
    lanes_mul(c, r->T, r->X, r->Z);
    lanes_add(r->S, SS, D);
}

/* (x, s) of a finite point, for lanes to fetch. */
INLINE void xs_weave(const kl_curve *c, woven r, const affine *p) {
    fe s;
    fe_xs_exchange_y_and_s(c, s, p->x, p->y);
    weave(r, p->x, s);
}

/* 4S. */
INLINE void xs_frobenius(const kl_curve *c, fe_xs *p) {
    COUNT(frobenius, 1);
    fe_sqr(c, p->X, p->X);
    fe_sqr(c, p->S, p->S);
    fe_sqr(c, p->Z, p->Z);
    fe_sqr(c, p->T, p->T);
}

/* p = (mu - tau) p on a Koblitz curve, in 3M + 2S. This conjugate of tau takes x to x + 1/x, and
 * has no exceptions. */
NOINLINE void lanes_xs_conjugate(const kl_curve *c, lanes_xs *p) {
    lanes ZZ;
    lanes_add(p->X, p->X, p->Z);
    lanes_sqr(c, ZZ, p->Z);
    lanes_sqr(c, p->X, p->X);
    if (c->a.is_one)
        lanes_add(p->S, p->S, p->T);
    lanes_mul_add(c, p->S, p->S, p->X, ZZ, p->T);
    lanes_copy(p->Z, p->T);
    lanes_mul(c, p->T, p->X, p->Z);
}

/* (X : S : Z : T), where Z is 1 in the lanes of the mask `finite`, and 0 in the others. */
typedef struct {
    lanes X, S, T;
    slice finite;
} addend;

/* (x, s) in the lanes of the mask, and infinity in the others. */
INLINE void addend_set(addend *r, const lanes x, const lanes s, slice finite) {
    EACH_LIMB(lanes, i) r->T[i] = r->X[i] = x[i] & finite, r->S[i] = s[i] & finite;
    r->X[0] |= ~finite & 1, r->S[0] |= ~finite & 1;
    r->finite = finite;
}

INLINE void lanes_xs_from_addend(lanes_xs *r, const addend *q) {
    lanes_copy(r->X, q->X);
    lanes_copy(r->S, q->S);
    lanes_copy(r->T, q->T);
    lanes_set_bit(r->Z, 0);
    r->Z[0] = q->finite & 1;
}

/* The product of a sum's Z and an addend's. */
INLINE void times_z(lanes r, const lanes Z, const addend *q) {
    EACH_LIMB(lanes, i) r[i] = Z[i] & q->finite;
}

NOINLINE void lanes_xs_add_addend(const kl_curve *c, lanes_xs *p, const addend *q) {
    lanes ZZ;
    times_z(ZZ, p->Z, q);
    lanes_xs_add_given(c, p, p, q->X, q->S, q->T, ZZ);
}

/* The lower lane of two gets the product of their u, and the upper one that of their v. */
INLINE void multiply_partners(const kl_curve *c, lanes r, const lanes u, const lanes v,
                              int distance) {
    lanes own, other;
    lanes_blend(own, u, v, distance);
    lanes_blend(other, v, u, distance);
    lanes_exchange(other, other, distance);
    lanes_mul(c, r, own, other);
}

INLINE void add_partners(lanes r, const lanes a, int distance) {
    lanes other;
    lanes_exchange(other, a, distance);
    lanes_add(r, a, other);
}

/* The sum of all the lanes of p, as a tree. The products of the formula come in pairs, so the two
 * lanes of an addition each make one of a pair. It overwrites p. */
NOINLINE void lanes_xs_join(const kl_curve *c, fe X, fe S, fe Z, lanes_xs *p) {
    UNROLLED for (int distance = LANES / 2; distance > 0; distance /= 2) {
        lanes XX_ZZ, SS_D, F_G, E;
        COUNT(point_additions, distance);
        multiply_partners(c, XX_ZZ, p->X, p->Z, distance);
        lanes_add(p->T, p->T, p->S);
        multiply_partners(c, SS_D, p->S, p->T, distance);
        lanes_sqr(c, F_G, XX_ZZ);
        if (!c->b.is_one) {
            lanes_mul_constant(c, E, F_G, &c->b);
            lanes_blend(F_G, F_G, E, distance);
        }
        add_partners(p->Z, SS_D, distance);
        add_partners(p->X, F_G, distance);
        if (!c->a.is_zero) {
            multiply_partners(c, E, XX_ZZ, XX_ZZ, distance);
            lanes_add_scaled(c, SS_D, E, &c->a_squared);
        }
        lanes_mul(c, p->S, F_G, SS_D);
        if (distance > 1)
            lanes_mul(c, p->T, p->X, p->Z);
        add_partners(p->S, p->S, distance);
    }
    lanes_get(X, p->X, 0), lanes_get(S, p->S, 0), lanes_get(Z, p->Z, 0);
}

/* Given 1/Z, which it overwrites. */
static void xs_to_affine(const kl_curve *c, fe x, fe y, const fe X, const fe S, fe inverse) {
    fe_mul(c, x, X, inverse);
    fe_sqr(c, inverse, inverse);
    fe_mul(c, y, S, inverse);
    fe_xs_exchange_y_and_s(c, y, x, y);
}

#endif
