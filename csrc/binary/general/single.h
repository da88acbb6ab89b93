/* The fastest product of an unknown point, on a binary curve with no Frobenius map. */
#ifndef KL_GENERAL_SINGLE_H
#define KL_GENERAL_SINGLE_H

#include "general/climb.h"
#include "koblitz/running_sum.h"

/* A ladder is right for every point and cofactor, and needs no table. */
NOINLINE void general_product(const kl_curve *c, affine *r, const kl_point *point,
                              const uint8_t *k) {
    x_only rung[2];
    affine p;
    affine_load(c, &p, point);
    const size_t length = p.finite ? scalar_length(k, scalar_bytes(c)) : 0;
    if (LANES_PAY_FOR_ONE)
        rungs_climb(c, rung, p.x, k, length);
    else
        ladder_climb(c, rung, p.x, k, length);
    ladder_finish(c, r, &p, rung, scalar_bit(k, 0));
}

NOINLINE kl_point general_multiply(const kl_curve *c, const kl_point *point, const uint8_t *k) {
    affine r;
    general_product(c, &r, point, k);
    return affine_store(c, &r);
}

/* total += k P. */
NOINLINE void general_add_product(const kl_curve *c, running_sum *total, const kl_point *point,
                                  const uint8_t *k) {
    affine p;
    woven product;
    general_product(c, &p, point, k);
    if (!p.finite)
        return;
    xs_weave(c, product, &p);
    running_add(c, total, &(summand){signed_summand(product, 1)}, 1);
}

#endif
