/* The ring operations on ELEMENT, which is fe or lanes: field.h includes this once for each. */

#ifndef F
#define F(name) PASTE(ELEMENT, _##name)
#define ELEMENTS PASTE(ELEMENTS_IN_, ELEMENT)
#define ELEMENTS_IN_fe 1
#define ELEMENTS_IN_lanes LANES
#define EACH_LIMB(type, i) UNROLLED for (size_t i = 0; i < LENGTH(*(type *)0); i++)
#endif

INLINE void F(copy)(ELEMENT r, const ELEMENT a) {
    EACH_LIMB(ELEMENT, i) r[i] = a[i];
}

/* An addition that is not counted, because it is a negation's: those are free by convention. */
INLINE void F (xor)(ELEMENT r, const ELEMENT a, const ELEMENT b) {
    EACH_LIMB(ELEMENT, i) r[i] = a[i] ^ b[i];
}

INLINE void F(add)(ELEMENT r, const ELEMENT a, const ELEMENT b) {
    COUNT(additions, ELEMENTS);
    F (xor)(r, a, b);
}

/* Lazy reduction: add up unreduced products, and reduce the sum. */
NOINLINE void F(mul_unreduced)(const kl_curve *c, F(product) r, const ELEMENT a, const ELEMENT b) {
    COUNT(M, ELEMENTS);
    F(polynomial_mul)(c, r, a, b);
}

INLINE void F(sqr_unreduced)(const kl_curve *c, F(product) r, const ELEMENT a) {
    COUNT(S, ELEMENTS);
    F(polynomial_sqr)(c, r, a);
}

/* r += a. It counts as two additions, being twice as long. */
INLINE void F(product_add)(F(product) r, const F(product) a) {
    COUNT(additions, 2 * ELEMENTS);
    EACH_LIMB(F(product), i) r[i] ^= a[i];
}

INLINE void F(reduce)(const kl_curve *c, ELEMENT r, const F(product) a) {
    COUNT(reductions, ELEMENTS);
    F(polynomial_mod)(c, r, a);
    CHECK(F(is_reduced)(c, r));
}

INLINE void F(mul_inline)(const kl_curve *c, ELEMENT r, const ELEMENT a, const ELEMENT b) {
    F(product) product;
    COUNT(M, ELEMENTS);
    F(polynomial_mul)(c, product, a, b);
    F(reduce)(c, r, product);
}

NOINLINE void F(mul)(const kl_curve *c, ELEMENT r, const ELEMENT a, const ELEMENT b) {
    F(mul_inline)(c, r, a, b);
}

/* r = a b + d e, with one reduction. */
NOINLINE void F(mul_add)(const kl_curve *c, ELEMENT r, const ELEMENT a, const ELEMENT b,
                         const ELEMENT d, const ELEMENT e) {
    F(product) sum, product;
    F(mul_unreduced)(c, sum, a, b);
    F(mul_unreduced)(c, product, d, e);
    F(product_add)(sum, product);
    F(reduce)(c, r, sum);
}

INLINE void F(sqr_inline)(const kl_curve *c, ELEMENT r, const ELEMENT a) {
#ifdef SQUARES_BY_HALVES
    if (ELEMENTS > 1)
        return lanes_square_by_halves(c, (slice *)r, (const slice *)a);
#endif
    F(product) square;
    F(sqr_unreduced)(c, square, a);
    F(reduce)(c, r, square);
}

NOINLINE void F(sqr)(const kl_curve *c, ELEMENT r, const ELEMENT a) {
    F(sqr_inline)(c, r, a);
}

/* r = a^(2^times), in registers. */
NOINLINE void F(sqr_times)(const kl_curve *c, ELEMENT r, const ELEMENT a, int times) {
    ELEMENT power;
    F(copy)(power, a);
    while (times-- > 0)
        F(sqr_inline)(c, power, power);
    F(copy)(r, power);
}
