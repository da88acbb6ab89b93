/* The tape runner: it builds a table, then works through a list of point operations. */
#ifndef KL_MULTIPLY_TAPE_H
#define KL_MULTIPLY_TAPE_H

#include "group/systems.h"

/* The table has room for tape->entries points, and starts with the inputs. */
static void run_table_tape(const kl_curve *c, affine *table, const kl_table_tape *tape) {
    affine_sums sums;
    sums.count = 0;
    for (const kl_table_step *step = tape->steps; step < tape->steps + tape->length; step++) {
        affine left, right;
        if (step->op == KL_SHARE_INVERSION) {
            affine_sums_finish(c, &sums);
            continue;
        }
        affine_negate_if(c, &left, &table[ref_index(step->left)], step->left < 0);
        if (step->op == KL_ENTRY_FROBENIUS) {
            affine_frobenius(c, &table[step->target], &left);
        } else {
            affine_negate_if(c, &right, &table[ref_index(step->right)], step->right < 0);
            affine_sums_push(c, &sums, &table[step->target], &left, &right);
        }
    }
}

static void run_step(const kl_curve *c, const coordinates *system, projective *accumulators,
                     const affine *table, kl_step step) {
    projective *p = &accumulators[step.accumulator];
    switch (step.op) {
    case KL_ADD_ENTRY:
        return system->add_entry(c, p, &table[ref_index(step.argument)], step.argument < 0);
    case KL_ADD_ACCUMULATOR:
        return system->add(c, p, &accumulators[ref_index(step.argument)], step.argument < 0);
    case KL_DOUBLE:
        for (int i = 0; i < step.argument; i++)
            system->twice(c, p);
        return;
    case KL_FROBENIUS:
        return system->frobenius(c, p, step.argument);
    case KL_CLEAR:
        return projective_clear(p);
    }
}

static bool run_tape(const kl_curve *c, kl_point *r, const kl_point *inputs, int input_count,
                     const kl_table_tape *table_tape, kl_coordinates chosen, const kl_step *steps,
                     size_t length) {
    const coordinates *system = coordinate_systems[chosen];
    projective accumulators[KL_ACCUMULATORS] = {0};
    affine result, *table = allocate(table_tape->entries * sizeof *table);
    if (!table)
        return false;
    for (int i = 0; i < input_count; i++)
        affine_load(&table[i], &inputs[i]);
    run_table_tape(c, table, table_tape);
    if (system->prepare)
        system->prepare(c, table, table_tape->digits);
    for (size_t i = 0; i < length; i++)
        run_step(c, system, accumulators, table, steps[i]);
    system->to_affine(c, &result, &accumulators[0]);
    *r = affine_store(&result);
    free(table);
    return true;
}

#endif
