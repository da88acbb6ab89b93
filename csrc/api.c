/* Making and releasing curves, and the direct calls to the fastest methods. */

#include "backends.h"

/* A longer run of squarings is slower than one pass over a table. */
#define LONGEST_RUN_WITHOUT_TABLE(m) MAX(8, (m) / 32)

kl_curve *kl_curve_new(const char *backend, int m, int a, const int *tail, int tail_terms) {
    const kl_engine *engine = kl_binary_engine(backend, m);
    kl_curve *c = engine ? calloc(1, sizeof *c) : NULL;
    if (!c)
        return NULL;
    *c = (kl_curve){.engine = engine, .m = m, .a = a, .tail_terms = tail_terms};
    memcpy(c->tail, tail, tail_terms * sizeof *tail);
    for (int bit = 0; (m - 1) >> (bit + 1) > LONGEST_RUN_WITHOUT_TABLE(m); bit++) {
        if (!(c->powers[bit] = engine->power_new(c, (m - 1) >> (bit + 1)))) {
            kl_curve_free(c);
            return NULL;
        }
    }
    return c;
}

void kl_curve_free(kl_curve *c) {
    for (size_t i = 0; i < LENGTH(c->powers); i++)
        free((void *)c->powers[i]);
    free(c);
}

void kl_free(void *memory) {
    free(memory);
}

kl_point kl_multiply(const kl_scheme *scheme, kl_point p, const uint8_t *k) {
    return scheme->curve->engine->multiply(scheme, &p, k);
}

kl_point kl_multiply_fixed(const kl_radix_table *table, const uint8_t *k) {
    return ((const radix_table_head *)table)->curve->engine->multiply_fixed(table, k);
}

kl_point kl_multiply_add(const kl_scheme *scheme, const kl_radix_table *table, kl_point p,
                         const uint8_t *k, kl_point q, const uint8_t *l) {
    return scheme->curve->engine->multiply_add(scheme, table, &p, k, &q, l);
}
