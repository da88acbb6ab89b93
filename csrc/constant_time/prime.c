/* The constant-time products of one prime engine. An unknown point has windows.h, or on Curve25519
 * a ladder. A known one has a stored point for each digit in a signed radix. */

#include "constant_time/secrets.h"

#include "constant_time/multiples.h"
#include "constant_time/prime/windows.h"
#ifdef KL_25519_HEADER
#include "constant_time/prime/curve25519.h"
#endif

#define FIXED_WIDTH 6

typedef struct {
    kl_multiplier head;
    kl_subgroup subgroup; /* all zero for any point */
} windowed;

static bool multiply_whole(const kl_multiplier *head, kl_point *r, const kl_point *p,
                           const uint8_t *k, size_t bits) {
    const int order_bits = ((const windowed *)head)->subgroup.order_bits;
    window_product(head->curve, r, p, &(half){k, 0}, 1, bits, MAX(order_bits - 1, 0));
    return true;
}

/* An a + b phi that takes P to infinity has a norm of at least the order, and of at most three
 * times the greater square. */
static bool multiply_split(const kl_multiplier *head, kl_point *r, const kl_point *p,
                           const uint8_t *k, UNUSED size_t bits) {
    const kl_subgroup *group = &((const windowed *)head)->subgroup;
    uint64_t remainder[2][REMAINDER_LIMBS];
    half halves[2];
    kl_reduce_scalar(remainder, &group->lattice, k);
    for (int h = 0; h < 2; h++)
        halves[h] = (half){(uint8_t *)remainder[h], take_sign(remainder[h], group->lattice.limbs)};
    const int harmless_bits = MAX(group->order_bits - 3, 0) / 2;
    window_product(head->curve, r, p, halves, 2, group->half_bits, harmless_bits);
    return true;
}

static bool multiply_by_ladder(const kl_multiplier *head, kl_point *r, const kl_point *p,
                               const uint8_t *k, size_t bits) {
    projective product;
    PRIME(head->curve)->ladder.multiply(head->curve, &product, p, k, bits);
    secret_store(head->curve, r, &product);
    return true;
}

static kl_multiplier *subgroup_new(const kl_curve *c, const kl_subgroup *group) {
    windowed *self = allocate(sizeof *self);
    if (!self)
        return NULL;
    *self =
        (windowed){{group->half_bits ? multiply_split : multiply_whole, c, DEGREE(c), 0}, *group};
    if (PRIME(c)->ladder.multiply)
        self->head.multiply = multiply_by_ladder;
    return &self->head;
}

static kl_multiplier *general_new(const kl_curve *c, UNUSED const kl_tau_windows *windows) {
    return subgroup_new(c, &(kl_subgroup){0});
}

typedef struct {
    kl_multiplier head;
    affine points[][1 << (FIXED_WIDTH - 1)];
} fixed;

static bool multiply_fixed(const kl_multiplier *head, kl_point *r, UNUSED const kl_point *p,
                           const uint8_t *k, size_t bits) {
    const fixed *self = (const fixed *)head;
    const kl_curve *c = head->curve;
    projective sum, q;
    for (size_t i = 0; i <= bits / FIXED_WIDTH; i++) {
        const int64_t digit = booth_digit(k, bits, FIXED_WIDTH, i);
        choose(c, i ? &q : &sum, self->points[i], LENGTH(self->points[i]), magnitude(digit),
               mask_if_negative(digit));
        if (i)
            secret_add(c, &sum, &q, true);
    }
    secret_store(c, r, &sum);
    return true;
}

static kl_multiplier *fixed_new(const kl_multiplier *any, const kl_point *p, int bits) {
    const int windows = bits / FIXED_WIDTH + 1;
    fixed *self = allocate(sizeof *self + windows * sizeof *self->points);
    multiples *table = multiples_new(any->curve, p, windows, FIXED_WIDTH);
    if (!self || !table)
        return free(self), free(table), NULL;
    self->head = (kl_multiplier){multiply_fixed, any->curve, bits, windows << (FIXED_WIDTH - 1)};
    memcpy(self->points, table->points, windows * sizeof *self->points);
    free(table);
    return &self->head;
}

const struct kl_constant_time PASTE(KL_ENGINE, _constant_time) = {general_new, fixed_new,
                                                                  subgroup_new};
