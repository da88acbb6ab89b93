/* The fastest products of unknown points: the wNAF in Jacobian coordinates, on affine tables.
 * Several products share their doublings. The scheme has the wNAF, of a width from 3 to 6. If it
 * has a modulus too, then a = 0, every point is a multiple of G, and scalars are split by phi. */
#ifndef KL_PRIME_SINGLE_H
#define KL_PRIME_SINGLE_H

#include "group/jacobian.h"
#include "shared/radix.h"

#define MOST_DIGITS 16
#define MOST_INTERLEAVED 16

/* One product of a sum. Two are too much for one frame, so they come as a list. */
typedef struct strand {
    struct strand *next;
    affine entries[MOST_DIGITS + 1]; /* P, 3P and so on; the scheme's tape needs one more, for 2P */
    union {
        fe ratios[MOST_DIGITS]; /* while the entries are Jacobian: each Z over the one before */
        fe images[MOST_DIGITS]; /* and afterwards the x of their images under phi */
    };
    kl_term terms[4 + 8 * sizeof(padded_scalar) / 3];
    const kl_term *coming[2]; /* the next term for P, and for its image; they go downwards */
    bool negative[2];
} strand;

/* k = halves[0] + halves[1] phi, as magnitudes and signs. Without a modulus it stays whole. */
typedef struct {
    padded_scalar halves[2];
    bool negative[2];
    int count, bytes;
} split_scalar;

static void split(const kl_scheme *scheme, split_scalar *r, const uint8_t *k) {
    const kl_modulus *modulus = scheme->recoder.modulus;
    uint64_t remainder[2][REMAINDER_LIMBS];
    *r = (split_scalar){.count = 1, .bytes = scalar_bytes(scheme->curve) + 1};
    if (!modulus)
        return scalar_load(scheme->curve, r->halves[0], k);
    r->count = 2, r->bytes = 8 * modulus->limbs;
    kl_reduce_scalar(remainder, modulus, k);
    for (int half = 0; half < 2; half++) {
        r->negative[half] = take_sign(remainder[half], modulus->limbs);
        for (int i = 0; i < MIN(modulus->limbs, WORDS); i++)
            r->halves[half][i] = remainder[half][i];
    }
}

/* Meloni's additions, which keep 2P on the Z of the last sum: 5M + 2S each. That Z comes back in z,
 * and is zero if the point has a small order. */
static void chain_odd_multiples(const kl_curve *c, strand *t, fe z, int count) {
    projective step;
    affine last = t->entries[0];
    projective_from_affine(c, &step, &last);
    jacobian_double_times(c, &step, 1);
    jacobian_scale(c, last.x, last.y, last.x, last.y, step.z);
    for (int i = 1; i < count; i++) {
        uint64_t *h = t->ratios[i];
        fe r, hh, w;
        COUNT(point_additions, 1);
        fe_sub(c, h, last.x, step.x);
        fe_sub(c, r, last.y, step.y);
        fe_sqr(c, hh, h);
        fe_mul(c, step.z, step.z, h);
        fe_mul(c, w, last.x, hh);
        fe_mul(c, step.x, step.x, hh);
        fe_sqr(c, last.x, r);
        fe_sub(c, last.x, last.x, w);
        fe_sub(c, last.x, last.x, step.x);
        fe_sub(c, w, w, step.x);
        fe_mul(c, step.y, step.y, w);
        fe_sub(c, last.y, step.x, last.x);
        fe_mul(c, last.y, last.y, r);
        fe_sub(c, last.y, last.y, step.y);
        t->entries[i] = last;
    }
    fe_copy(z, step.z);
}

/* Brings the entries from 1 to `top` onto one Z: the last one's times `factor`, which is lost. */
static void level(const kl_curve *c, strand *t, fe factor, int top) {
    for (int i = top; i > 0; i--) {
        affine *entry = &t->entries[i];
        jacobian_scale(c, entry->x, entry->y, entry->x, entry->y, factor);
        if (i > 1)
            fe_mul(c, factor, factor, t->ratios[i]);
    }
}

/* Loads the point, and chains its multiples. False if they are affine already. */
static bool begin_table(const kl_scheme *scheme, strand *t, fe z, const kl_point *point) {
    const kl_curve *c = scheme->curve;
    affine_load(c, &t->entries[0], point);
    chain_odd_multiples(c, t, z, scheme->tape.digits);
    if (!fe_is_zero(z))
        return true;
    run_affine_steps(c, NULL, t->entries, &scheme->tape, 0);
    return false;
}

/* Affine tables for at most MOST_INTERLEAVED points, with one inversion in all. */
static void make_tables(const kl_scheme *scheme, strand *first, const kl_point *points) {
    strand *chained[MOST_INTERLEAVED];
    fe inverses[MOST_INTERLEAVED];
    int waiting = 0;
    for (strand *t = first; t; t = t->next) {
        chained[waiting] = t;
        waiting += begin_table(scheme, t, inverses[waiting], points++);
    }
    fe_invert_many(scheme->curve, inverses, waiting);
    while (waiting-- > 0)
        level(scheme->curve, chained[waiting], inverses[waiting], scheme->tape.digits - 1);
}

/* The terms of k, and the images of the entries if it is split. Returns the highest exponent. */
static int recode_strand(const kl_scheme *scheme, strand *t, const uint8_t *k) {
    const kl_curve *c = scheme->curve;
    split_scalar scalar;
    kl_term *spare = t->terms;
    split(scheme, &scalar, k);
    for (int half = 0; half < 2; half++) {
        const uint8_t *bytes = (const uint8_t *)scalar.halves[half];
        spare->exponent = -1; /* the end */
        if (half < scalar.count)
            spare += kl_recode(spare + 1, &scheme->recoder, bytes, scalar.bytes);
        t->coming[half] = spare++;
        t->negative[half] = scalar.negative[half];
    }
    for (int i = 0; scalar.count == 2 && i < scheme->tape.digits; i++) {
        fe_copy(t->images[i], t->entries[i].x);
        apply_phi(c, t->images[i], t->entries[i].y);
    }
    return MAX(t->coming[0]->exponent, t->coming[1]->exponent);
}

/* r = the sum of the products, from their points' tables. */
static void interleave(const kl_scheme *scheme, projective *r, strand *first,
                       const uint8_t *scalars) {
    const kl_curve *c = scheme->curve;
    int exponent = 0;
    for (strand *t = first; t; t = t->next, scalars += scalar_bytes(c)) {
        const int top = recode_strand(scheme, t, scalars);
        exponent = MAX(exponent, top);
    }
    *r = (projective){0};
    for (int below; exponent >= 0; exponent = below) {
        below = -1;
        for (strand *t = first; t; t = t->next) {
            for (int half = 0; half < 2; half++) {
                if (t->coming[half]->exponent == exponent) {
                    const kl_ref digit = t->coming[half]--->digit;
                    const affine *entry = &t->entries[ref_index(digit)];
                    if (entry->finite)
                        jacobian_add_finite(c, r, half ? t->images[ref_index(digit)] : entry->x,
                                            entry->y, (digit < 0) != t->negative[half]);
                }
                below = MAX(below, t->coming[half]->exponent);
            }
        }
        jacobian_double_times(c, r, exponent - MAX(below, 0));
    }
}

/* r = the sum of one to MOST_INTERLEAVED products. */
static void sum_interleaved(const kl_scheme *scheme, projective *r, strand *first,
                            const kl_point *points, const uint8_t *scalars) {
    make_tables(scheme, first, points);
    interleave(scheme, r, first, scalars);
}

/* Makes a list of an array. */
INLINE strand *linked(strand *strands, int count) {
    for (int i = 0; i < count; i++)
        strands[i].next = i + 1 < count ? &strands[i + 1] : NULL;
    return strands;
}

/* For a = 0 the table needs no inversion. Points with one Z are affine points of the curve with
 * b Z^6 for b, and no formula reads b. */
NOINLINE void single_product(const kl_scheme *scheme, projective *r, const kl_point *p,
                             const uint8_t *k) {
    const kl_curve *c = scheme->curve;
    const int top = scheme->tape.digits - 1;
    strand t;
    fe z;
    t.next = NULL;
    if (PRIME(c)->ladder.multiply)
        return PRIME(c)->ladder.multiply(c, r, p, k, scalar_length(k, scalar_bytes(c)));
    if (PRIME(c)->a_kind != A_IS_ZERO)
        return sum_interleaved(scheme, r, &t, p, k);
    if (!begin_table(scheme, &t, z, p))
        return interleave(scheme, r, &t, k);
    level(c, &t, t.ratios[top], top - 1);
    jacobian_scale(c, t.entries->x, t.entries->y, t.entries->x, t.entries->y, z);
    interleave(scheme, r, &t, k);
    fe_mul(c, r->z, r->z, z);
}

static kl_point multiply(const kl_scheme *scheme, const kl_point *p, const uint8_t *k) {
    projective product;
    single_product(scheme, &product, p, k);
    return jacobian_store(scheme->curve, &product);
}

#endif
