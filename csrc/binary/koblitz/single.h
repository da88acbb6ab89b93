/* The fastest product of an unknown point: Yao's method on a width-w tau-NAF.
 *
 *   k P = sum of alpha(i) tau^i P = sum over the digits alpha of  alpha (sum of +-tau^i P).
 *
 * The images tau^i P are affine, so a Frobenius map costs 2S and no table needs an inversion. Digit
 * j is the j-th power of tau's conjugate, a map that costs half an addition. So the outer sum is
 * Horner's rule, and each lane runs it on its share of the terms. The scheme has those digits, a
 * width of 3 to 5, and LANES/2 rows that together cover m digits. */
#ifndef KL_KOBLITZ_SINGLE_H
#define KL_KOBLITZ_SINGLE_H

#include "general/single.h"
#include "koblitz/running_sum.h"
#include "recode/recode.h"
#include "scratch.h"

#define SINGLE_DIGITS 8
#define SINGLE_TERMS TERM_CAPACITY(8 * WORDS)

#define ORBIT_ROWS (LANES / 2)
#define ORBIT_STEPS CEIL_DIV(KL_DEGREE ? KL_DEGREE : 64 * WORDS, ORBIT_ROWS)

/* Lanes 2j and 2j + 1 of orbit[i] get x and s of tau^(j row_length + i) P. */
static void trace_orbit(const kl_scheme *scheme, lanes *orbit, const affine *p) {
    const kl_curve *c = scheme->curve;
    lanes images;
    fe x, s;
    fe_copy(x, p->x);
    fe_xs_exchange_y_and_s(c, s, x, p->y);
    COUNT(multi_squarings, LANES - 2);
    power_iterate(c, images, x, s, scheme->row_step);
    lanes_copy(orbit[0], images);
    for (int i = 1; i < scheme->row_length; i++) {
        COUNT(frobenius, ORBIT_ROWS);
        lanes_sqr_inline(c, images, images);
        lanes_copy(orbit[i], images);
    }
}

typedef struct {
    summand *end, terms[SINGLE_TERMS / 3 + 1];
} bucket;

/* Sorts the terms' images by digit. */
static void fill_buckets(const kl_scheme *scheme, bucket *buckets, const lanes *orbit,
                         const kl_term *terms, int count) {
    for (int d = 0; d < SINGLE_DIGITS; d++)
        buckets[d].end = buckets[d].terms;
    const unsigned m = DEGREE(scheme->curve), row_length = CEIL_DIV(m, ORBIT_ROWS);
    for (int i = 0; i < count; i++) {
        unsigned exponent = terms[i].exponent;
        if (RARELY(exponent >= m))
            exponent %= m; /* tau^m fixes every point */
        const unsigned row = ORBIT_ROWS > 1 ? exponent / row_length : 0;
        const pair *image = (const pair *)orbit[exponent - row * row_length] + row;
        *buckets[ref_index(terms[i].digit)].end++ = signed_summand(image, terms[i].digit);
    }
}

static void add_tau_product(const kl_scheme *scheme, running_sum *total, const kl_point *point,
                            const uint8_t *k) {
    const kl_curve *c = scheme->curve;
    affine p;
    affine_load(c, &p, point);
    if (!p.finite)
        return;
    struct {
        lanes orbit[ORBIT_STEPS];
        kl_term terms[SINGLE_TERMS];
        bucket buckets[SINGLE_DIGITS];
        running_sum product;
    } *scratch = kl_scratch(sizeof *scratch);
    if (!scratch) { /* as if an addition had failed: the ladder needs no memory */
        *total = (running_sum){.started = true};
        return;
    }
    const int weight = kl_recode(scratch->terms, &scheme->recoder, k, scalar_bytes(c));
    fill_buckets(scheme, scratch->buckets, scratch->orbit, scratch->terms, weight);
    trace_orbit(scheme, scratch->orbit, &p);

    running_sum *const sum = total->started ? &scratch->product : total;
    sum->started = false;
    for (int d = scheme->tape.digits - 1; d >= 0; d--) {
        const bucket *b = &scratch->buckets[d];
        if (sum->started)
            lanes_xs_conjugate(c, &sum->shares);
        running_add_from_lanes(c, sum, b->terms, b->end - b->terms);
    }
    if (sum != total && sum->started)
        lanes_xs_add(c, &total->shares, &total->shares, &sum->shares);
}

/* total += k P, on any binary curve. */
INLINE void add_product(const kl_scheme *scheme, running_sum *total, const kl_point *point,
                        const uint8_t *k) {
    if (scheme->curve->is_koblitz)
        add_tau_product(scheme, total, point, k);
    else
        general_add_product(scheme->curve, total, point, k);
}

static kl_point multiply(const kl_scheme *scheme, const kl_point *p, const uint8_t *k) {
    const kl_curve *c = scheme->curve;
    running_sum total;
    kl_point r;
    if (!c->is_koblitz)
        return general_multiply(c, p, k);
    total.started = false;
    add_tau_product(scheme, &total, p, k);
    return running_finish(c, &r, &total) ? r : ladder(c, p, k, scalar_bytes(c));
}

#endif
