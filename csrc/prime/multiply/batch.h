/* Many products of unknown points. They share their inversions, and fill lanes where there are any.
 */
#ifndef KL_PRIME_BATCH_H
#define KL_PRIME_BATCH_H

#include "multiply/single.h"

#ifdef LANE_LIMBS
#include "multiply/lane_products.h"
#endif

/* What a batch works on, which is too large for the stack. */
typedef struct {
    projective products[MOST_INTERLEAVED];
    affine results[MOST_INTERLEAVED];
    union {
        strand strands[MOST_INTERLEAVED];
#ifdef LANE_LIMBS
        lane_work in_lanes;
#endif
    };
} batch_work;

/* One to MOST_INTERLEAVED products. */
static void multiply_block(const kl_scheme *scheme, batch_work *work, const kl_point *points,
                           const uint8_t *scalars, int count) {
    const kl_curve *c = scheme->curve;
    const size_t bytes = scalar_bytes(c);
    projective *products = work->products;
#ifdef LANE_LIMBS
    while (PRIME(c)->has_ifma && count >= LANES) {
        multiply_lanes(scheme, &work->in_lanes, products, points, scalars);
        for (int lane = 0; lane < LANES; lane++, products++, points++, scalars += bytes) {
            if (projective_is_infinite(products))
                single_product(scheme, products, points, scalars);
        }
        if (!(count -= LANES))
            return;
    }
#endif
    if (PRIME(c)->ladder.multiply) { /* which has no tables to share an inversion */
        for (int i = 0; i < count; i++)
            single_product(scheme, &products[i], &points[i], scalars + i * bytes);
        return;
    }
    make_tables(scheme, linked(work->strands, count), points);
    for (int i = 0; i < count; i++)
        interleave(scheme, &products[i], linked(&work->strands[i], 1), scalars + i * bytes);
}

static bool multiply_many(const kl_scheme *scheme, uint8_t *rows, const kl_point *points,
                          const uint8_t *scalars, size_t count) {
    const kl_curve *c = scheme->curve;
    batch_work *work = allocate(sizeof *work);
    size_t start = 0;
    for (; work && start < count && !kl_interrupted(); start += MOST_INTERLEAVED) {
        const int size = MIN(MOST_INTERLEAVED, count - start);
        multiply_block(scheme, work, points + start, scalars + start * scalar_bytes(c), size);
        jacobian_to_affine_many(c, work->results, work->products, size);
        for (int i = 0; i < size; i++)
            affine_to_row(c, rows + (start + i) * affine_row_bytes(c), &work->results[i]);
    }
    free(work);
    return start >= count;
}

#endif
