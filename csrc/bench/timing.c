/* Timing from inside the core, so that none of Python's overhead is in the figures. */

#include <time.h>

#include "recode/recode.h"
#include "runner/runner.h"

#include "api/sums.h"

static int64_t now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * INT64_C(1000000000) + time.tv_nsec;
}

double kl_time_operation(const kl_curve *c, const char *operation, uint64_t *state, size_t times) {
    const int64_t start = now();
    return c->engine->repeat(c, operation, state, times) ? now() - start : -1;
}

double kl_time_routine(const kl_curve *c, const kl_formulas *formulas, const kl_routine *routine,
                       uint64_t *outputs) {
    runner r;
    any_affine results;
    bool ok = runner_start(&r, c, KL_AFFINE, formulas);
    const int64_t start = now();
    ok = ok && run(&r, routine, &results, NULL, NULL);
    const double elapsed = now() - start;
    for (int i = 0; ok && i < routine->output_count; i++)
        r.arithmetic->store(c, outputs + i * KL_WORDS, (char *)&results + i * r.element_bytes);
    free(r.registers);
    return ok ? elapsed : -1;
}

double kl_time_recode(const kl_recoder *recoder, const uint8_t *scalars, size_t bytes,
                      size_t count) {
    kl_term *terms = allocate(kl_term_capacity(recoder, bytes) * sizeof *terms);
    if (!terms)
        return -1;
    const int64_t start = now();
    for (size_t i = 0; i < count; i++)
        kl_recode(terms, recoder, scalars + i * bytes, bytes);
    const double elapsed = now() - start;
    free(terms);
    return elapsed;
}

double kl_time_sums(kl_evaluator evaluate, const kl_product *products, const int *sizes,
                    size_t count) {
    const int64_t start = now();
    for (size_t i = 0; i < count; products += sizes[i++]) {
        kl_point r;
        if (!evaluate(&r, products, sizes[i]))
            return -1;
    }
    return now() - start;
}

double kl_time_tables(const kl_scheme *scheme, const kl_point *points, size_t count) {
    const int64_t start = now();
    for (size_t i = 0; i < count; i++) {
        kl_table *table =
            scheme->curve->engine->table_new(scheme, &points[i * scheme->tape.inputs]);
        if (!table)
            return -1;
        free(table);
    }
    return now() - start;
}

double kl_time_multiply(const kl_scheme *scheme, const kl_radix_table *table, const kl_point *p,
                        const uint8_t *k, int products_each, size_t count) {
    const size_t bytes = scalar_bytes(scheme->curve);
    const int64_t start = now();
    for (; count-- > 0; p += products_each, k += products_each * bytes) {
        kl_point sum;
        if (products_each > 2 && !kl_multiply_sum(scheme, &sum, p, k, products_each))
            return -1;
        if (products_each == 2)
            kl_multiply_add(scheme, table, p[0], k, p[1], k + bytes);
        else if (table)
            kl_multiply_fixed(table, k);
        else if (products_each == 1)
            kl_multiply(scheme, *p, k);
    }
    return now() - start;
}

/* A chain of dependent additions takes one cycle each on every processor that we build for. The
 * time-stamp counter would not do: it ticks at a fixed rate, whatever the clock. */
double kl_time_cycles(size_t cycles) {
    uint64_t sum = 0, step = 1;
    __asm__ volatile("" : "+r"(step));
    const int64_t start = now();
    for (size_t i = 0; i < cycles; i += 8) {
        UNROLLED for (int j = 0; j < 8; j++) {
            sum += step;
            __asm__ volatile("" : "+r"(sum));
        }
    }
    return now() - start;
}
