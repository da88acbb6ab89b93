/* A sum of many stored points, of which each lane takes a share. The fastest methods all come down
 * to this. */
#ifndef KL_KOBLITZ_RUNNING_SUM_H
#define KL_KOBLITZ_RUNNING_SUM_H

#include "koblitz/xs.h"

/* The address of a finite point, stored as woven (x, s); plus one, for its negative. */
typedef uintptr_t summand;

INLINE summand signed_summand(const pair *point, int sign) {
    return (uintptr_t)point + (sign < 0);
}

/* It may have no terms yet, so that its first cost nothing. */
typedef struct {
    lanes_xs shares;
    bool started;
} running_sum;

/* The words of a summand lie `stride` pairs apart. Lanes from `count` on repeat the last one. */
INLINE void fetch_round(lanes x, lanes s, const summand *terms, int count, size_t stride) {
    const pair *points[LANES];
    slice fetched = {0};
    UNROLLED for (int lane = 0; lane < LANES; lane++) {
        const summand term = terms[MIN(lane, count - 1)];
        points[lane] = (const pair *)(term & ~(uintptr_t)1);
        fetched[lane] = term;
    }
    lanes_gather(x, s, points, stride);
    lanes_xor_where(s, -(fetched & 1), x);
}

INLINE void running_add_strided(const kl_curve *c, running_sum *r, const summand *terms, int count,
                                size_t stride) {
    lanes_xs *const sum = &r->shares;
    lanes x, s;
    if (!r->started && count >= 2 * LANES && c->is_koblitz) {
        fetch_round(sum->X, sum->S, terms, LANES, stride);
        fetch_round(x, s, terms + LANES, LANES, stride);
        lanes_xs_add_two_affine(c, sum, sum->X, sum->S, x, s);
        terms += 2 * LANES, count -= 2 * LANES, r->started = true;
    }
    for (; count > 0; terms += LANES, count -= LANES) {
        if (r->started && count >= LANES) {
            fetch_round(x, s, terms, LANES, stride);
            lanes_xs_add_affine(c, sum, sum, x, s);
            continue;
        }
        addend q;
        fetch_round(x, s, terms, count, stride);
        addend_set(&q, x, s, first_lanes(count));
        if (r->started)
            lanes_xs_add_addend(c, sum, &q);
        else
            lanes_xs_from_addend(sum, &q);
        r->started = true;
    }
}

NOINLINE void running_add(const kl_curve *c, running_sum *r, const summand *terms, int count) {
    running_add_strided(c, r, terms, count, 1);
}

/* The same where each summand is two lanes of a `lanes`. */
NOINLINE void running_add_from_lanes(const kl_curve *c, running_sum *r, const summand *terms,
                                     int count) {
    running_add_strided(c, r, terms, count, LANES / 2);
}

/* False if an addition failed; see koblitz/xs.h. */
static bool running_finish(const kl_curve *c, kl_point *r, running_sum *total) {
    affine result = {0};
    bool ok = true;
    if (total->started) {
        fe X, S, Z;
        lanes_xs_join(c, X, S, Z, &total->shares);
        result.finite = !fe_is_zero(Z);
        ok = result.finite || !fe_is_zero(X);
        fe_invert(c, Z, Z);
        xs_to_affine(c, result.x, result.y, X, S, Z);
    }
    *r = affine_store(c, &result);
    return ok;
}

#endif
