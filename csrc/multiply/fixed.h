/* The fastest product of a known point: a table entry for each digit in signed radix 2^w, and no
 * recoding, doubling or Frobenius map. */
#ifndef KL_MULTIPLY_FIXED_H
#define KL_MULTIPLY_FIXED_H

#include "multiply/single.h"

struct kl_radix_table {
    radix_table_head head;
    int width, windows;
    /* (x, s) of d 2^(width j) P, for each window j and d = 1 to 2^(width - 1) */
    woven entries[] __attribute__((aligned(64)));
};

INLINE const pair *radix_entry(const kl_radix_table *table, int window, int magnitude) {
    return table->entries[(window << (table->width - 1)) + magnitude - 1];
}

/* A scalar of the fastest methods, as radix_digit reads it. */
typedef uint64_t padded_scalar[WORDS + 1];

INLINE void scalar_load(const kl_curve *c, padded_scalar r, const uint8_t *k) {
    memset(r, 0, sizeof(padded_scalar));
    memcpy(r, k, 8 * CEIL_DIV(DEGREE(c), 64));
}

static kl_radix_table *radix_table_new(const kl_curve *c, const kl_point *p, int bits, int width) {
    const int windows = CEIL_DIV(bits + 1, width), size = 1 << (width - 1);
    kl_radix_table *table = allocate(sizeof *table + (size_t)windows * size * sizeof(woven));
    affine *multiples = allocate(size * sizeof *multiples);
    if (!table || !multiples) {
        free(table), free(multiples);
        return NULL;
    }
    table->head.curve = c, table->width = width, table->windows = windows;

    affine_sums sums;
    sums.count = 0;
    affine_load(&multiples[0], p);
    for (int window = 0; window < windows; window++) {
        for (int known = 1; known < size; known *= 2) {
            for (int i = 0; i < known; i++)
                affine_sums_push(c, &sums, &multiples[known + i], &multiples[known - 1],
                                 &multiples[i]);
            affine_sums_finish(c, &sums);
        }
        for (int i = 0; i < size; i++)
            xs_weave(c, table->entries[window * size + i], &multiples[i]);
        affine_add(c, &multiples[0], &multiples[size - 1], &multiples[size - 1]);
    }
    free(multiples);
    return table;
}

/* total += k P. */
static void add_fixed_product(const kl_radix_table *table, running_sum *total, const uint8_t *k) {
    const kl_curve *c = table->head.curve;
    summand terms[64 * WORDS];
    strand strands[LANES];
    padded_scalar scalar;
    lanes_xs partial;
    int count = 0;
    scalar_load(c, scalar, k);
    for (int window = 0; window < table->windows; window++) {
        const int digit = radix_digit(scalar, table->width, window);
        if (digit) {
            const pair *entry = radix_entry(table, window, abs(digit));
            prefetch_woven(entry);
            terms[count++] = signed_summand(entry, digit);
        }
    }
    for (int lane = 0; lane < LANES; lane++) {
        const int start = count * lane / LANES, end = count * (lane + 1) / LANES;
        strands[lane] = (strand){terms + start, end - start};
    }
    sum_strands(c, &partial, strands, 1);
    for (int lane = 0; lane < LANES; lane++)
        running_add_lane(c, total, &partial, lane);
}

/* Within the subgroup no addition fails. */
static kl_point multiply_fixed(const kl_radix_table *table, const uint8_t *k) {
    running_sum total;
    kl_point r;
    total.started = false;
    add_fixed_product(table, &total, k);
    running_finish(table->head.curve, &r, &total);
    return r;
}

static kl_point point_add(const kl_curve *c, const kl_point *p, const kl_point *q) {
    affine sum, addend;
    affine_load(&sum, p);
    affine_load(&addend, q);
    affine_add(c, &sum, &sum, &addend);
    return affine_store(&sum);
}

static kl_point multiply_add(const kl_scheme *scheme, const kl_radix_table *table,
                             const kl_point *p, const uint8_t *k, const kl_point *q,
                             const uint8_t *l) {
    running_sum total;
    kl_point r;
    total.started = false;
    if (table)
        add_fixed_product(table, &total, k);
    else
        add_product(scheme, &total, p, k);
    add_product(scheme, &total, q, l);
    if (running_finish(scheme->curve, &r, &total))
        return r;
    const kl_point first = multiply(scheme, p, k), second = multiply(scheme, q, l);
    return point_add(scheme->curve, &first, &second);
}

#endif
