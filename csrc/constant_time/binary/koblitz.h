/* The product of any point of a Koblitz curve's subgroup, by Horner's rule on aligned windows.
 *
 * The digit string is cut into a row for each lane. Lane j has the table of tau^(j row) P, so the
 * lanes' sums need only be added. The tables depend on the point alone, and are made in variable
 * time. */
#ifndef KL_CONSTANT_TIME_BINARY_KOBLITZ_H
#define KL_CONSTANT_TIME_BINARY_KOBLITZ_H

#include "constant_time/binary/sums.h"
#include "group/block.h"
#include "scratch.h"

INLINE int digit_count(const kl_tau_windows *windows) {
    return 1 << (windows->width - 1);
}

#define MOST_ODD_DIGITS 8

typedef struct {
    entry table[2 * MOST_ODD_DIGITS];
    lanes X[MOST_ODD_DIGITS], Z[MOST_ODD_DIGITS];
    lanes_xs sum;
} koblitz_room;

static void start_rows(const kl_curve *c, entry *r, const affine *p, const kl_power *step) {
    fe x, s;
    fe_copy(x, p->x);
    fe_xs_exchange_y_and_s(c, s, x, p->y);
    for (int lane = 0; lane < LANES; lane++) {
        if (lane > 0)
            fe_power(c, x, x, step), fe_power(c, s, s, step);
        lanes_put(r->x, lane, x);
        lanes_put(r->s, lane, s);
    }
}

/* The odd digits are the powers of tau's conjugate, which takes x to x + 1/x, or (X : Z) to
 * ((X + Z)^2 : X Z). Each Z divides the next, so one inversion gives every 1/x = Z^2 / (X Z), and
 * those give the entries. No point of odd order has x = 0. */
NOINLINE void fill_odd_digits(const kl_curve *c, koblitz_room *room,
                              const kl_tau_windows *windows) {
    const int maps = digit_count(windows) / 2 - 1;
    lanes *const X = room->X, *const Z = room->Z, *const reciprocals = room->X, inverse, square;
    entry point = room->table[0];
    lanes_copy(X[0], point.x), lanes_set_bit(Z[0], 1), lanes_copy(Z[1], point.x);
    for (int i = 1; i < maps; i++) {
        lanes_add(X[i], X[i - 1], Z[i - 1]);
        lanes_sqr(c, X[i], X[i]);
        lanes_mul(c, Z[i + 1], X[i], Z[i]);
    }
    lanes_invert(c, inverse, Z[maps]);
    for (int i = maps - 1; i > 0; i--) {
        lanes_sqr(c, square, Z[i]);
        lanes_mul(c, square, square, inverse);
        lanes_mul(c, inverse, inverse, X[i]);
        lanes_copy(reciprocals[i], square);
    }
    lanes_copy(reciprocals[0], inverse);
    for (int i = 0; i < maps; i++) { /* s' = s + s/x^2 + x + (a + 1) x' */
        lanes_sqr(c, square, reciprocals[i]);
        lanes_mul(c, square, square, point.s);
        lanes_add(square, square, c->a.is_one ? point.x : reciprocals[i]);
        lanes_add(point.s, point.s, square);
        lanes_add(point.x, point.x, reciprocals[i]);
        entry *const r = &room->table[ref_index(windows->conjugates[i])];
        *r = point;
        if (windows->conjugates[i] < 0)
            lanes_xor(r->s, r->s, r->x);
    }
}

static void fill_even_digits(const kl_curve *c, entry *table, const kl_tau_windows *windows) {
    for (int power = 2; power <= digit_count(windows); power *= 2) {
        for (int u = power; u <= digit_count(windows); u += 2 * power) {
            const entry *source = &table[ref_index(windows->sources[u])];
            entry *r = &table[u - 1];
            COUNT(frobenius, LANES);
            lanes_sqr(c, r->x, source->x);
            lanes_sqr(c, r->s, source->s);
            if (windows->sources[u] < 0)
                lanes_xor(r->s, r->s, r->x);
        }
    }
}

/* p = tau^width p + q. This is the addition of xs_formulas.h with T = XZ made at its start rather
 * than its end, so that a Frobenius map squares three coordinates. */
NOINLINE void horner_step(const kl_curve *c, lanes_xs *p, const addend *q, int width) {
    const bool a = c->a.is_one;
    lanes ZZ, XX, SS, D, E;
    lanes_frobenius(c, p->X, p->Z, width);
    lanes_sqr_times(c, p->S, p->S, width);
    COUNT(point_additions, LANES);
    times_z(ZZ, p->Z, q);
    lanes_mul(c, D, p->X, p->Z);
    lanes_mul(c, XX, p->X, q->X);
    lanes_add(D, D, p->S);
    lanes_add(E, q->S, q->T);
    lanes_mul(c, SS, p->S, q->S);
    lanes_mul(c, D, D, E);
    if (a)
        lanes_mul(c, E, XX, ZZ);
    lanes_sqr(c, XX, XX);
    lanes_sqr(c, ZZ, ZZ);
    lanes_add(p->X, XX, ZZ);
    lanes_add(p->Z, D, SS);
    if (a) {
        lanes_add(SS, SS, E);
        lanes_add(D, D, E);
    }
    lanes_mul_add(c, p->S, XX, SS, ZZ, D);
}

static void koblitz_product(const general *self, kl_point *r, const affine *p, const uint8_t *k,
                            koblitz_room *room) {
    const kl_curve *c = self->head.curve;
    const kl_tau_windows *windows = self->windows;
    const int count = digit_count(windows), rounds = windows->rounds;
    entry *const table = room->table;
    lanes_xs *const sum = &room->sum;
    start_rows(c, table, p, windows->lane_step);
    fill_odd_digits(c, room, windows);
    fill_even_digits(c, table, windows);

    int8_t digits[64 * WORDS / 3 + 8 + LANES];
    addend q;
    CHECK((size_t)rounds * LANES <= sizeof digits);
    kl_recode_secret(digits, rounds * LANES, windows, k);
    choose(&q, table, count, digits + rounds - 1, rounds);
    lanes_xs_from_addend(sum, &q);
    for (int round = rounds - 2; round >= 0; round--) {
        choose(&q, table, count, digits + round, rounds);
        horner_step(c, sum, &q, windows->width);
    }
    lanes_mul(c, sum->T, sum->X, sum->Z);
    sum_finish(&self->inverter, r, sum);
}

#endif
