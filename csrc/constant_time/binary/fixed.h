/* The product of a known point: a stored point for each digit in signed radix 32, and a window to a
 * lane. The windows are narrow, since all their entries are read. */
#ifndef KL_CONSTANT_TIME_BINARY_FIXED_H
#define KL_CONSTANT_TIME_BINARY_FIXED_H

#include "constant_time/binary/sums.h"
#include "constant_time/multiples.h"

#define FIXED_WIDTH 5
#define FIXED_ENTRIES (1 << (FIXED_WIDTH - 1))

typedef struct {
    kl_multiplier head;
    const inverter *inverter;
    int rounds;
    entry entries[][FIXED_ENTRIES]; /* lane i of round j has window j LANES + i */
} fixed;

static bool multiply_fixed(const kl_multiplier *head, kl_point *r, UNUSED const kl_point *p,
                           const uint8_t *k, size_t bits) {
    const fixed *self = (const fixed *)head;
    int8_t digits[CEIL_DIV(64 * WORDS + 2, FIXED_WIDTH) + LANES];
    lanes_xs sum;
    addend q;
    for (int i = 0; i < self->rounds * LANES; i++)
        digits[i] = booth_digit(k, bits, FIXED_WIDTH, i);
    choose(&q, self->entries[0], FIXED_ENTRIES, digits, 1);
    lanes_xs_from_addend(&sum, &q);
    for (int round = 1; round < self->rounds; round++) {
        choose(&q, self->entries[round], FIXED_ENTRIES, digits + round * LANES, 1);
        lanes_xs_add_addend(head->curve, &sum, &q);
    }
    sum_finish(self->inverter, r, &sum);
    return true;
}

static kl_multiplier *fixed_new(const kl_multiplier *any, const kl_point *p, int bits) {
    const kl_curve *c = any->curve;
    const int rounds = CEIL_DIV(bits + 1, FIXED_WIDTH * LANES);
    fixed *self = allocate(sizeof *self + rounds * sizeof *self->entries);
    multiples *table = multiples_new(c, p, rounds * LANES, FIXED_WIDTH);
    if (!self || !table)
        return free(self), free(table), NULL;
    const int stored = rounds * LANES * FIXED_ENTRIES;
    *self = (fixed){{multiply_fixed, c, bits, stored}, &((const general *)any)->inverter, rounds};
    for (int i = 0; i < stored; i++) {
        const int window = i / FIXED_ENTRIES;
        const affine *point = &table->points[i];
        entry *target = &self->entries[window / LANES][i % FIXED_ENTRIES];
        fe s;
        fe_xs_exchange_y_and_s(c, s, point->x, point->y);
        lanes_put(target->x, window % LANES, point->x);
        lanes_put(target->s, window % LANES, s);
    }
    free(table);
    return &self->head;
}

#endif
