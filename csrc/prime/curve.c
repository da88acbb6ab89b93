/* Making a prime curve, on the engine that suits its prime and the processor. */

#include "backends.h"
#include "prime/curve.h"

#define ANY_FIELDS(use, style) use(style##_any4), use(style##_any6), use(style##_any9)
#define ALL_FIELDS(use, style)                                                                     \
    use(style##_p160), use(style##_p192), use(style##_p224), use(style##_p256), use(style##_k256), \
        use(style##_p384), use(style##_p521), ANY_FIELDS(use, style)
#define NAME(engine) kl_prime_engine_##engine
#define ADDRESS(engine) &kl_prime_engine_##engine

/* Each list has the special primes first, then the others by size, then NULL. */
static const prime_engine *const *engines_for(const char *backend) {
    extern const prime_engine ALL_FIELDS(NAME, plain), ANY_FIELDS(NAME, counting);
    static const prime_engine *const plain[] = {ALL_FIELDS(ADDRESS, plain), NULL};
    static const prime_engine *const counting[] = {ANY_FIELDS(ADDRESS, counting), NULL};
    if (!strcmp(backend, "counting"))
        return counting;
#ifdef __x86_64__
    extern const prime_engine ALL_FIELDS(NAME, mulx);
    static const prime_engine *const mulx[] = {ALL_FIELDS(ADDRESS, mulx), NULL};
    if (kl_backend_has_mulx(backend))
        return mulx;
#endif
    return plain;
}

static const prime_engine *engine_for(const char *backend, const uint8_t *p, int bits) {
    for (const prime_engine *const *e = engines_for(backend); *e; e++) {
        const uint64_t *special = (*e)->special_prime;
        if (special[0] ? !memcmp(special, p, 8 * KL_WORDS) : bits <= 64 * (*e)->words)
            return *e;
    }
    return NULL;
}

kl_curve *kl_prime_curve_new(const char *backend, const uint8_t *p, const uint8_t *a,
                             const uint8_t *b) {
    const int bits = scalar_length(p, 8 * KL_WORDS);
    const prime_engine *engine = kl_backend_usable(backend) ? engine_for(backend, p, bits) : NULL;
    prime_curve *c = engine ? calloc(1, sizeof *c) : NULL;
    if (!c)
        return NULL;
    c->head = (kl_curve){.engine = &engine->head, .m = bits + 1};
    c->element_bytes = CEIL_DIV(bits, 8);
#ifdef __x86_64__
    c->has_ifma = kl_backend_has_ifma(backend);
#endif
    memcpy(c->p, p, sizeof c->p), memcpy(c->a, a, sizeof c->a), memcpy(c->b, b, sizeof c->b);
    /* Newton's iteration doubles the bits that are right. */
    for (c->p_inverse = 1; c->p_inverse * c->p[0] != 1;)
        c->p_inverse *= 2 - c->p_inverse * c->p[0];
    engine->start(c);
    return &c->head;
}
