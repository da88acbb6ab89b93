/* A prime curve, and the engines that compute on one. */
#ifndef KL_PRIME_CURVE_H
#define KL_PRIME_CURVE_H

#include "core.h"

struct projective;

typedef enum { A_IS_MINUS_3, A_IS_ZERO, A_IS_ANY } a_kind;

/* Every kl_curve that a prime engine gets is the head of one of these. */
typedef struct {
    kl_curve head;
    uint64_t p[KL_WORDS];
    uint64_t p_inverse; /* modulo 2^64 */
    int element_bytes;
    a_kind a_kind;
    bool has_ifma; /* whether batches and sums may use lanes */
    uint64_t one[KL_WORDS], a[KL_WORDS], b[KL_WORDS], r[KL_WORDS]; /* each times R, modulo p */
    uint64_t unity[KL_WORDS]; /* likewise phi's root of unity, if the curve has a phi */
    /* Factors that take a plain number to the form in which sums add, and that to an element. */
    uint64_t to_adder[KL_WORDS], from_adder[KL_WORDS];
    struct {
        int64_t prime[KL_WORDS], r_squared[KL_WORDS]; /* in limbs; see field/lanes.h */
        int64_t top_reciprocal;                       /* 2^52 over the top 20 bits of p, */
        int top_shift;                                /* below which it has so many */
    } lanes;
    /* Only a model of Curve25519 has it; see constant_time/prime/curve25519.h. There it beats the
     * windows even in variable time. */
    struct {
        void (*multiply)(const kl_curve *, struct projective *, const kl_point *, const uint8_t *k,
                         size_t bits);
        uint64_t scale[KL_WORDS], inverse_scale[KL_WORDS], shift[KL_WORDS]; /* s, 1/s and s A/3 */
    } ladder;
} prime_curve;

#define PRIME(c) ((const prime_curve *)(c))

void PASTE(KL_ENGINE, _find_ladder)(prime_curve *);

typedef struct {
    kl_engine head;
    int words;                        /* of an element */
    uint64_t special_prime[KL_WORDS]; /* zero if the engine takes any prime that fits */
    void (*start)(prime_curve *);     /* given p and plain a and b, computes the multiples of R */
} prime_engine;

#endif
