/* What the expanders share. */
#ifndef KL_KLEINIAN_H
#define KL_KLEINIAN_H

#include "recode/recode.h"

#include "api/kleinian.h"

/* a + b tau, for halves that fit a word. */
typedef struct {
    int64_t a, b;
} element;

/* a + b tau, for halves of `limbs` words in two's complement. */
typedef struct {
    uint64_t *a, *b;
    size_t limbs;
} long_element;

/* Each kind of expander starts with this. */
struct kl_expander {
    ptrdiff_t (*expand)(kl_kleinian_term *terms, const kl_expander *, long_element z);
    int mu;
    const kl_window *binary;
};

/* The digits 0 and 1 of z, low end first, and then `padding` zeros. Overwrites z. */
uint8_t *kl_unsigned_digits(size_t *length, const kl_expander *, long_element z, size_t padding);

/* The even 2-adic root t of t^2 - mu t + 2. The image of a + b tau is a + b t modulo 2^64: it has
 * a trailing zero for each factor tau, and tells apart elements whose difference has a norm below
 * 2^64. */
INLINE uint64_t image_of_tau(int mu) {
    uint64_t t = 0;
    for (int bit = 0; bit < 64; bit++)
        t = mu * (t * t + 2);
    return t;
}

#endif
