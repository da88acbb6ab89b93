/* Inversion, of one element and of many. */

/* Itoh and Tsujii: with b(i) = a^(2^i - 1), b(i + j) = b(i)^(2^j) b(j) and 1/a = b(m - 1)^2. The
 * addition chain follows the bits of m - 1; for m = 283 it is the chain of Aranha et al. The long
 * runs of squarings have tables in the curve. Zero gives zero. */
static void fe_invert(const kl_curve *c, fe r, const fe a) {
    const int target = DEGREE(c) - 1;
    fe b, shifted;
    COUNT(I, 1);
    COUNT_INVERTING(true);
    fe_copy(b, a);
    for (int bit = 30 - __builtin_clz(target); bit >= 0; bit--) {
        if (c->powers[bit])
            fe_power(c, shifted, b, c->powers[bit]);
        else
            fe_sqr_times(c, shifted, b, target >> (bit + 1));
        fe_mul(c, b, b, shifted);
        if (target >> bit & 1) {
            fe_sqr(c, b, b);
            fe_mul(c, b, b, a);
        }
    }
    fe_sqr(c, r, b);
    COUNT_INVERTING(false);
}

/* The most elements that share one inversion, which bounds the memory on the stack. */
#define SHARED_INVERSIONS 64

/* Montgomery's trick, in place: I + 3(count - 1)M. No value may be zero. */
static void fe_invert_many(const kl_curve *c, fe *values, int count) {
    fe prefixes[SHARED_INVERSIONS], rest;
    if (count < 1)
        return;
    fe_copy(prefixes[0], values[0]);
    for (int i = 1; i < count; i++)
        fe_mul(c, prefixes[i], prefixes[i - 1], values[i]);
    fe_invert(c, rest, prefixes[count - 1]);
    for (int i = count - 1; i > 0; i--) {
        fe_mul(c, prefixes[i], prefixes[i - 1], rest);
        fe_mul(c, rest, rest, values[i]);
        fe_copy(values[i], prefixes[i]);
    }
    fe_copy(values[0], rest);
}

/* No lane may be zero. */
static void lanes_invert(const kl_curve *c, lanes r, const lanes a) {
    fe values[LANES];
    for (int lane = 0; lane < LANES; lane++)
        lanes_get(values[lane], a, lane);
    fe_invert_many(c, values, LANES);
    for (int lane = 0; lane < LANES; lane++)
        lanes_put(r, lane, values[lane]);
}
