/* One engine for prime curves. The build compiles this file once for each generated field, with
 * KL_ENGINE and KL_FIELD_HEADER. */

#include "field/unity.h"
#include "multiply/batch.h"
#include "multiply/fixed.h"
#include "multiply/adder.h"
#include "operations.h"

#define POWER NULL
#define SYSTEMS {[KL_JACOBIAN] = &jacobian_coordinates}
#include "shared/arithmetic.h"

static void start(prime_curve *curve) {
    const kl_curve *c = &curve->head;
    fe a_plus_3;
    curve->one[0] = 1;
    for (int i = 0; i < RADIX_BITS; i++)
        modular_add(curve, curve->one, curve->one, curve->one);
    fe_copy(curve->r, curve->one);
    for (int i = 0; i < RADIX_BITS; i++)
        modular_add(curve, curve->r, curve->r, curve->r);
    fe_load(c, curve->a, curve->a);
    fe_load(c, curve->b, curve->b);
    fe_copy(a_plus_3, curve->a);
    for (int i = 0; i < 3; i++)
        modular_add(curve, a_plus_3, a_plus_3, curve->one);
    curve->a_kind = fe_is_zero(curve->a)   ? A_IS_ZERO
                    : fe_is_zero(a_plus_3) ? A_IS_MINUS_3
                                           : A_IS_ANY;
    if (fe_is_zero(curve->a) != fe_is_zero(curve->b))
        find_root_of_unity(c, curve->unity, fe_is_zero(curve->a) ? 3 : 4);
    fe_copy(curve->to_adder, curve->r), fe_copy(curve->from_adder, curve->one);
#ifdef KL_25519_HEADER
    PASTE(KL_ENGINE, _find_ladder)(curve);
#endif
#ifdef LANE_LIMBS
    if (curve->has_ifma)
        start_lanes(curve);
#endif
}

static void field(const kl_curve *c, kl_field_op op, uint64_t *result, const uint8_t *left,
                  const uint8_t *right) {
    fe a, b;
    fe_load(c, a, left);
    fe_load(c, b, right);
    if (op == KL_FIELD_ADD)
        fe_add(c, a, a, b);
    else if (op == KL_FIELD_MUL)
        fe_mul(c, a, a, b);
    else if (op == KL_FIELD_SQR)
        fe_sqr(c, a, a);
    else
        fe_invert(c, a, a);
    fe_store(c, result, a);
}

extern const struct kl_constant_time PASTE(KL_ENGINE, _constant_time);

const prime_engine KL_ENGINE = {
    .head =
        {
            RUNNER_MEMBERS,
            .lanes = 1,
            .constant_time = &PASTE(KL_ENGINE, _constant_time),
            .field = field,
            .direct_double = direct_double,
            .multiply_direct = multiply_direct,
            .multiply = multiply,
            .radix_table_new = radix_table_new,
            .multiply_fixed = multiply_fixed,
            .multiply_add = multiply_add,
            .multiply_many = multiply_many,
            .multiply_many_fixed = multiply_many_fixed,
            .adder = &adder,
            .repeat = repeat,
        },
    .words = WORDS,
    .special_prime = SPECIAL_PRIME,
    .start = start,
};
