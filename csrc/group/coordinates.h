/* What a system of coordinates gives the named methods. All of it takes any points of the curve:
 * infinite, equal, opposite, or of order 2. */
#ifndef KL_GROUP_COORDINATES_H
#define KL_GROUP_COORDINATES_H

#ifdef KL_PRIME
#include "prime/affine.h"
#else
#include "group/affine.h"
#endif

/* In every system, z = 0 is the point at infinity. */
typedef struct {
    fe x, y, z;
} projective;

typedef struct {
    /* Puts table entries into the form that add_entry takes. NULL if that is (x, y). */
    void (*prepare)(const kl_curve *, affine *entries, int count);
    /* p += q, or p -= q if negative. */
    void (*add_entry)(const kl_curve *, projective *p, const affine *q, bool negative);
    void (*add)(const kl_curve *, projective *p, const projective *q, bool negative);
    void (*twice)(const kl_curve *, projective *p);
    void (*frobenius)(const kl_curve *, projective *p, int times);
    void (*to_affine)(const kl_curve *, affine *r, const projective *p);
} coordinates;

INLINE bool projective_is_infinite(const projective *p) {
    return fe_is_zero(p->z);
}

#ifdef KL_PRIME
INLINE void projective_clear(projective *p) {
    fe_clear(p->z);
}

INLINE void projective_import(const kl_curve *c, projective *r, const affine *p) {
    fe_copy(r->x, p->x);
    fe_copy(r->y, p->y);
    fe_copy(r->z, PRIME(c)->one);
    if (!p->finite)
        projective_clear(r);
}

#define projective_from_affine(r, p) projective_import(c, r, p) /* like affine_load */

/* The identity, in a prime field. */
static void projective_frobenius(UNUSED const kl_curve *c, UNUSED projective *p, UNUSED int times) {
}
#else
INLINE void projective_clear(projective *p) {
    fe_set_bit(p->z, 0);
}

INLINE void projective_from_affine(projective *r, const affine *p) {
    fe_copy(r->x, p->x);
    fe_copy(r->y, p->y);
    fe_set_bit(r->z, p->finite);
}

/* 3S each time. */
static void projective_frobenius(const kl_curve *c, projective *p, int times) {
    if (projective_is_infinite(p))
        return;
    COUNT(frobenius, times);
    while (times-- > 0) {
        fe_sqr_inline(c, p->x, p->x);
        fe_sqr_inline(c, p->y, p->y);
        fe_sqr_inline(c, p->z, p->z);
    }
}
#endif

#endif
