/* The fastest product of a known point: a table entry for each digit in signed radix 2^w, and no
 * recoding, doubling or Frobenius map. */
#ifndef KL_KOBLITZ_FIXED_H
#define KL_KOBLITZ_FIXED_H

#include "koblitz/single.h"
#include "shared/radix.h"

struct kl_radix_table {
    radix_table_head head;
    /* (x, s) of d 2^(width j) P, for each window j and d = 1 to 2^(width - 1) */
    woven entries[] __attribute__((aligned(64)));
};

INLINE const pair *radix_entry(const kl_radix_table *table, int window, int magnitude) {
    return table->entries[(window << (table->head.width - 1)) + magnitude - 1];
}

static void put_woven(const kl_curve *c, void *entry, const affine *p) {
    xs_weave(c, entry, p);
}

static kl_radix_table *radix_table_new(const kl_curve *c, const kl_point *p, int bits, int width) {
    return radix_table_build(c, p, bits, width, offsetof(kl_radix_table, entries), sizeof(woven),
                             put_woven);
}

/* total += k P. */
static void add_fixed_product(const kl_radix_table *table, running_sum *total, const uint8_t *k) {
    const kl_curve *c = table->head.curve;
    summand terms[32 * WORDS + 1]; /* a window has at least two bits */
    padded_scalar scalar;
    int count = 0;
    scalar_load(c, scalar, k);
    for (int window = 0; window < table->head.windows; window++) {
        const int digit = radix_digit(scalar, table->head.width, window);
        if (digit) {
            const pair *entry = radix_entry(table, window, abs(digit));
            prefetch_woven(entry);
            terms[count++] = signed_summand(entry, digit);
        }
    }
    running_add(c, total, terms, count);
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

static kl_point multiply_add(const kl_scheme *scheme, const kl_radix_table *table,
                             const kl_point *p, const uint8_t *k, const kl_point *q,
                             const uint8_t *l) {
    running_sum total;
    kl_point r;
    total.started = false;
    add_product(scheme, &total, q, l);
    if (table)
        add_fixed_product(table, &total, k);
    else
        add_product(scheme, &total, p, k);
    if (running_finish(scheme->curve, &r, &total))
        return r;
    const kl_point first = multiply(scheme, p, k), second = multiply(scheme, q, l);
    return kl_add(scheme->curve, &first, &second);
}

#endif
