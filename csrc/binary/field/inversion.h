/* Inversion, of one element and of many. */

/* Makes the run of squarings that this bit of m - 1 needs, unless it has no table for it. */
typedef bool long_run(const kl_curve *, fe value, const void *tables, int bit);

INLINE int run_at(const kl_curve *c, int bit) {
    return (DEGREE(c) - 1) >> (bit + 1);
}

/* Itoh and Tsujii: with b(i) = a^(2^i - 1), b(i + j) = b(i)^(2^j) b(j) and 1/a = b(m - 1)^2. The
 * addition chain follows the bits of m - 1; for m = 283 it is the chain of Aranha et al. Each step
 * waits for the last, so b stays in registers. Zero gives zero. */
INLINE void invert_by(const kl_curve *c, fe r, const fe a, long_run *by_table, const void *tables) {
    const int target = DEGREE(c) - 1;
    fe b, factor, in_memory;
    COUNT(I, 1);
    COUNT_INVERTING(true);
    fe_copy(b, a);
    for (int bit = 30 - __builtin_clz(target); bit >= 0; bit--) {
        int squarings = run_at(c, bit);
        fe_copy(factor, b), fe_copy(in_memory, b);
        if (by_table(c, in_memory, tables, bit))
            fe_copy(b, in_memory), squarings = 0;
        for (int steps = 1 + (target >> bit & 1); steps > 0; steps--) {
            while (squarings-- > 0)
                fe_sqr_inline(c, b, b);
            fe_mul_inline(c, b, b, factor);
            fe_copy(factor, a), squarings = 1;
        }
    }
    fe_sqr_inline(c, r, b);
    COUNT_INVERTING(false);
}

INLINE bool by_power(const kl_curve *c, fe value, UNUSED const void *tables, int bit) {
    if (c->powers[bit])
        fe_power(c, value, value, c->powers[bit]);
    return c->powers[bit];
}

NOINLINE void fe_invert(const kl_curve *c, fe r, const fe a) {
    invert_by(c, r, a, by_power, NULL);
}

#include "shared/shared_inversion.h"

/* No lane may be zero. */
static void lanes_invert(const kl_curve *c, lanes r, const lanes a) {
    fe values[LANES];
    for (int lane = 0; lane < LANES; lane++)
        lanes_get(values[lane], a, lane);
    fe_invert_many(c, values, LANES);
    for (int lane = 0; lane < LANES; lane++)
        lanes_put(r, lane, values[lane]);
}
