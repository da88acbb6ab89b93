/* The textbooks' methods: recode, then add up the terms by Horner's rule, from the high end.
 *
 * With several rows this is the interleaving of Aranha et al., Algorithm 3: row j has the table of
 * row 0 under tau^(j row_length), so that all rows share their Frobenius maps. */
#ifndef KL_MULTIPLY_HORNER_H
#define KL_MULTIPLY_HORNER_H

#include "multiply/tape.h"
#include "recode/recode.h"

/* A kl_table is an array of affine points: the digits' multiples, row after row. For a joint
 * recoder, p is two points. */
static kl_table *table_new(const kl_scheme *scheme, const kl_point *p) {
    const kl_curve *c = scheme->curve;
    const int digits = scheme->tape.digits, size = scheme->rows * digits;
    affine *table = allocate(MAX(size, scheme->tape.entries) * sizeof *table);
    if (!table)
        return NULL;
    for (int i = 0; i <= scheme->recoder.joint; i++)
        affine_load(&table[i], &p[i]);
    run_table_tape(c, table, &scheme->tape);
    if (coordinate_systems[scheme->coordinates]->prepare)
        coordinate_systems[scheme->coordinates]->prepare(c, table, digits);
    for (int i = digits; i < size; i++)
        affine_power(c, &table[i], &table[i - digits], scheme->row_step);
    return (kl_table *)table;
}

/* A term, in the list of those that are added at one step of Horner's rule. */
typedef struct addend {
    const affine *entry;
    bool negative;
    const struct addend *next;
} addend;

typedef struct {
    const addend **at_step;
    addend *spare;
    int steps;
} schedule;

static void schedule_product(schedule *plan, kl_term *terms, const kl_product *product,
                             const affine *table) {
    const kl_scheme *scheme = product->scheme;
    const size_t count = kl_recode(terms, &scheme->recoder, product->k, product->bytes);
    int row = 0, row_start = 0;
    for (const kl_term *term = terms; term < terms + count; term++) {
        /* Digits beyond the last row stay in it: the paper's line 11 has the first row's points. */
        while (row + 1 < scheme->rows && term->exponent >= row_start + scheme->row_length)
            row++, row_start += scheme->row_length;
        const int step = term->exponent - row_start;
        while (plan->steps <= step)
            plan->at_step[plan->steps++] = NULL;
        *plan->spare = (addend){&table[row * scheme->tape.digits + ref_index(term->digit)],
                                (term->digit < 0) != product->negative, plan->at_step[step]};
        plan->at_step[step] = plan->spare++;
    }
}

static kl_point run_schedule(const kl_scheme *scheme, const schedule *plan) {
    const kl_curve *c = scheme->curve;
    const coordinates *system = coordinate_systems[scheme->coordinates];
    projective sum = {0};
    affine result;
    for (int step = plan->steps - 1; step >= 0;) {
        for (const addend *term = plan->at_step[step]; term; term = term->next)
            system->add_entry(c, &sum, term->entry, term->negative);
        int next = step - 1;
        while (next > 0 && !plan->at_step[next])
            next--;
        const kl_op shift = scheme->recoder.modulus ? KL_FROBENIUS : KL_DOUBLE;
        if (step > 0)
            run_step(c, system, &sum, NULL, (kl_step){shift, 0, step - next});
        step = next;
    }
    system->to_affine(c, &result, &sum);
    return affine_store(&result);
}

static bool sum_products(kl_point *r, const kl_product *products, int count) {
    size_t capacity = 0;
    for (int i = 0; i < count; i++)
        capacity += TERM_CAPACITY(products[i].bytes);
    kl_term *terms = malloc(capacity * sizeof *terms);
    addend *addends = malloc(capacity * sizeof *addends);
    kl_table **built = calloc((unsigned)count, sizeof *built);
    schedule plan = {malloc(capacity * sizeof *plan.at_step), addends, 0};

    bool ok = terms && addends && built && plan.at_step;
    for (int i = 0; ok && i < count; i++) {
        const kl_table *table = products[i].table;
        if (!table)
            table = built[i] = table_new(products[i].scheme, products[i].point);
        if ((ok = table))
            schedule_product(&plan, terms, &products[i], (const affine *)table);
    }
    if (ok)
        *r = run_schedule(products[0].scheme, &plan);

    for (int i = 0; built && i < count; i++)
        free(built[i]);
    free(built), free(terms), free(addends), free(plan.at_step);
    return ok;
}

#endif
