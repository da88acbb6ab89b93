/* Many independent products, one to a lane, by Horner's rule in affine coordinates.
 *
 * The scheme's window is aligned, so every product adds at the same steps and the whole block
 * shares each inversion. A product whose addition fails is done again alone, by the ladder. */
#ifndef KL_KOBLITZ_BATCH_H
#define KL_KOBLITZ_BATCH_H

#include "field/bit_slices.h"
#include "group/block.h"
#include "koblitz/fixed.h"

typedef int16_t lane_digits __attribute__((vector_size(2 * LANES), may_alias));
typedef int32_t wider_digits __attribute__((vector_size(4 * LANES)));
typedef int64_t signed_slice __attribute__((vector_size(8 * LANES)));

#define MOST_DIGITS 32

typedef struct {
    const kl_curve *curve;
    size_t count, vectors, stride;
    int entries;
    lanes_affine *sums;
    woven *tables;   /* (x, y), by entry and product */
    int16_t *digits; /* a kl_ref or a radix digit for each product, a stride for each window */
    woven *by_digit[2 * MOST_DIGITS + 1]; /* the entry of each kl_ref; for zero, any will do */
} batch;

/* In one allocation: freeing several of this size makes the C library return their pages. */
static bool batch_open(batch *b, const kl_curve *c, size_t count, int entries, int windows) {
    const size_t vectors = CEIL_DIV(count, LANES), stride = 8 * CEIL_DIV(count, 8);
    const size_t points = entries * vectors * LANES,
                 digit_bytes = windows * stride * sizeof(int16_t);
    lanes_affine *sums = allocate(vectors * sizeof *sums + points * sizeof(woven) + digit_bytes);
    *b = (batch){c, count, vectors, stride, entries, .sums = sums};
    if (!sums)
        return false;
    b->tables = (woven *)(sums + vectors);
    b->digits = memset(b->tables + points, 0, digit_bytes);
    for (int digit = 0; digit <= MIN(entries, MOST_DIGITS); digit++) {
        b->by_digit[MOST_DIGITS - digit] = b->by_digit[MOST_DIGITS + digit] =
            b->tables + MAX(digit - 1, 0) * vectors * LANES;
    }
    memset(sums, 0, vectors * sizeof *sums);
    return true;
}

static void batch_close(batch *b) {
    free(b->sums);
}

INLINE const int16_t *batch_digits(const batch *b, int window, size_t v) {
    return b->digits + window * b->stride + v * LANES;
}

/* The LANES points of one entry. */
INLINE woven *batch_entry(const batch *b, size_t v, int entry) {
    return b->tables + (entry * b->vectors + v) * LANES;
}

INLINE void choose_points(const batch *b, const pair *points[LANES], int window, size_t v) {
    const int16_t *refs = batch_digits(b, window, v);
    UNROLLED for (int lane = 0; lane < LANES; lane++) {
        points[lane] = b->by_digit[MOST_DIGITS + refs[lane]][v * LANES + lane];
    }
}

/* Negates the lanes whose digit is negative, and returns those whose digit is not zero. */
INLINE slice apply_signs(const lanes x, lanes y, const int16_t *digits) {
    /* gcc widens a vector only to twice its size, and would take any more a lane at a time. */
    const wider_digits wider = __builtin_convertvector(*(const lane_digits *)digits, wider_digits);
    const signed_slice wide = __builtin_convertvector(wider, signed_slice);
    lanes_xor_where(y, (slice)(wide < 0), x);
    return (slice)(wide != 0);
}

INLINE void fetch_entry(const batch *b, lanes x, lanes y, size_t v, kl_ref ref) {
    const woven *entry = batch_entry(b, v, ref_index(ref));
    const pair *points[LANES];
    UNROLLED for (int lane = 0; lane < LANES; lane++) {
        points[lane] = entry[lane];
    }
    lanes_gather(x, y, points, 1);
    if (ref < 0)
        lanes_xor(y, y, x);
}

/* Leaves the sums at infinity. */
NOINLINE bool batch_build_tables(batch *b, const kl_table_tape *tape) {
    const kl_curve *c = b->curve;
    const slice all = ~(slice){0};
    for (const kl_table_step *step = tape->steps; step < tape->steps + tape->length; step++) {
        lanes runs, rest, x, y;
        if (step->op == KL_SHARE_INVERSION)
            continue; /* each step shares one with the other products instead */
        if (step->op == KL_ENTRY_SUM) {
            lanes_set_bit(runs, 1);
            for (size_t v = 0; v < b->vectors; v++) {
                lanes_affine *p = &b->sums[v];
                p->all_finite = true;
                fetch_entry(b, p->x, p->y, v, step->left);
                fetch_entry(b, x, y, v, step->right);
                block_begin(c, p, runs, x, y, all);
                p->all_finite = false;
            }
            lanes_invert(c, rest, runs);
        }
        for (size_t v = b->vectors; v-- > 0;) {
            lanes_affine *p = &b->sums[v];
            if (step->op == KL_ENTRY_SUM) {
                block_end(c, p, rest);
            } else {
                fetch_entry(b, p->x, p->y, v, step->left);
                lanes_frobenius(c, p->x, p->y, 1);
            }
            lanes_scatter(batch_entry(b, v, step->target), p->x, p->y);
        }
        if (kl_interrupted())
            return false;
    }
    return true;
}

/* Fills in the points and the digits, and returns the number of windows in use. */
NOINLINE int batch_load(batch *b, const kl_scheme *scheme, const kl_point *points,
                        const uint8_t *scalars) {
    static const uint8_t zero[8 * WORDS];
    int windows = 0;
    for (size_t i = 0; i < b->vectors * LANES; i++) {
        affine p = {0};
        if (i < b->count)
            affine_load(b->curve, &p, &points[i]);
        weave(batch_entry(b, i / LANES, 0)[i % LANES], p.x, p.y);
    }
    for (size_t first = 0; first < b->count; first += SIDE_BY_SIDE) {
        const uint8_t *ks[SIDE_BY_SIDE];
        for (size_t i = first; i < first + SIDE_BY_SIDE; i++) {
            const bool counts = i < b->count && points[i].finite;
            ks[i - first] = counts ? scalars + i * scalar_bytes(b->curve) : zero;
        }
        const int length =
            kl_recode_side_by_side(b->digits + first, b->stride, &scheme->recoder, ks);
        windows = MAX(windows, length);
    }
    return windows;
}

/* All at once, they would wait for one another. */
INLINE void prefetch_third(const pair *const points[LANES], int third) {
    UNROLLED for (int lane = third; lane < LANES; lane += 3) {
        prefetch_woven(points[lane]);
    }
}

/* The vectors whose Frobenius maps are made together. */
#define GROUP MAX(SLICED_VECTORS / 2, 1)

INLINE bool group_frobenius(const kl_curve *c, lanes_affine *group, size_t count, int times) {
#if SLICED_VECTORS
    if (count > GROUP * 2 / 3) {
        slice *coordinates[SLICED_VECTORS];
        bit_slices *room = kl_scratch(2 * sizeof *room);
        for (size_t i = 0; i < GROUP; i++)
            coordinates[2 * i] = group[i % count].x, coordinates[2 * i + 1] = group[i % count].y;
        if (room)
            lanes_square_many(coordinates, times, room);
        return room;
    }
#endif
    for (size_t i = 0; i < count; i++)
        lanes_frobenius(c, group[i].x, group[i].y, times);
    return true;
}

/* Horner's rule. One pass over the block ends a window's additions and begins the next one's, while
 * a group is in the first-level cache. So the passes go up and down in turn. Between the two, an
 * addend waits in the place of the run and the rise. */
NOINLINE bool batch_add_windows(batch *b, int windows, int width) {
    const kl_curve *c = b->curve;
    lanes runs, rest;
    for (int window = windows - 1; window >= 0; window--) {
        const bool first = window == windows - 1, down = window % 2;
        const size_t step = down ? -1 : 1;
        size_t v = down ? b->vectors - 1 : 0;
        const pair *points[2][LANES];
        choose_points(b, points[0], window, v);
        lanes_set_bit(runs, 1);
        for (size_t done = 0; done < b->vectors; done += GROUP) {
            const size_t count = MIN(GROUP, b->vectors - done), start = v;
            for (size_t i = done; i < done + count; i++, v += step) {
                const pair **ahead = points[(i + 1) % 2];
                lanes_affine *p = &b->sums[v];
                choose_points(b, ahead, window, i + 1 < b->vectors ? v + step : v);
                prefetch_third(ahead, 0);
                if (window < windows - 2)
                    block_end(c, p, rest);
                prefetch_third(ahead, 1);
                lanes_gather(p->run, p->weighted_rise, points[i % 2], 1);
                prefetch_third(ahead, 2);
            }
            if (!first && !group_frobenius(c, &b->sums[down ? v + 1 : start], count, width))
                return false;
            for (size_t u = start; u != v; u += step) {
                lanes_affine *p = &b->sums[u];
                slice *const x = p->run, *const y = p->weighted_rise;
                const slice present = apply_signs(x, y, batch_digits(b, window, u));
                if (first)
                    lanes_copy(p->x, x), lanes_copy(p->y, y), p->finite = present;
                else
                    block_begin(c, p, runs, x, y, present);
            }
        }
        if (window == 0 && !first)
            block_finish(c, b->sums, b->vectors, runs);
        else if (!first)
            lanes_invert(c, rest, runs);
        if (kl_interrupted())
            return false;
    }
    return true;
}

/* Writes product i, unless its lane has failed. */
static bool batch_result(const batch *b, uint8_t *rows, size_t i) {
    const lanes_affine *p = &b->sums[i / LANES];
    if (p->failed[i % LANES])
        return false;
    affine r = {.finite = p->finite[i % LANES]};
    lanes_get(r.x, p->x, i % LANES);
    lanes_get(r.y, p->y, i % LANES);
    affine_to_row(b->curve, rows + i * affine_row_bytes(b->curve), &r);
    return true;
}

/* Inline, since gcc 12 fails where it splits the point into arguments of a clone. */
INLINE void write_row(const kl_curve *c, uint8_t *rows, size_t i, kl_point point) {
    affine p;
    affine_load(c, &p, &point);
    affine_to_row(c, rows + i * affine_row_bytes(c), &p);
}

static bool multiply_many(const kl_scheme *scheme, uint8_t *rows, const kl_point *points,
                          const uint8_t *scalars, size_t count) {
    const kl_curve *c = scheme->curve;
    const size_t bytes = scalar_bytes(c);
    const int width = kl_window_width(scheme->recoder.window);
    batch b;
    if (!batch_open(&b, c, count, scheme->tape.entries, (SINGLE_TERMS + 64) / width))
        return batch_close(&b), false;
    const int windows = batch_load(&b, scheme, points, scalars);
    if (!batch_build_tables(&b, &scheme->tape) || !batch_add_windows(&b, windows, width))
        return batch_close(&b), false;
    for (size_t i = 0; i < count; i++) {
        if (batch_result(&b, rows, i))
            continue;
        write_row(c, rows, i, ladder(c, &points[i], scalars + i * bytes, bytes));
        if (kl_interrupted())
            return batch_close(&b), false;
    }
    return batch_close(&b), true;
}

/* The same for one known point, with the entries of its radix table and no Frobenius maps. */
static bool multiply_many_fixed(const kl_radix_table *table, uint8_t *rows, const uint8_t *scalars,
                                size_t count) {
    const kl_curve *c = table->head.curve;
    const size_t bytes = scalar_bytes(c);
    batch b;
    if (!batch_open(&b, c, count, 0, table->head.windows))
        return batch_close(&b), false;
    for (size_t i = 0; i < count; i++) {
        padded_scalar scalar;
        scalar_load(c, scalar, scalars + i * bytes);
        for (int window = 0; window < table->head.windows; window++)
            b.digits[window * b.stride + i] = radix_digit(scalar, table->head.width, window);
    }

    for (int window = 0; window < table->head.windows; window++) {
        lanes runs, x, y;
        lanes_set_bit(runs, 1);
        for (size_t v = 0; v < b.vectors; v++) {
            const pair *entries[LANES];
            const int16_t *digits = batch_digits(&b, window, v);
            UNROLLED for (int lane = 0; lane < LANES; lane++) {
                entries[lane] = radix_entry(table, window, MAX(abs(digits[lane]), 1));
            }
            lanes_gather(x, y, entries, 1);
            lanes_xs_exchange_y_and_s(c, y, x, y);
            block_begin(c, &b.sums[v], runs, x, y, apply_signs(x, y, digits));
        }
        if (window > 0)
            block_finish(c, b.sums, b.vectors, runs);
        if (kl_interrupted())
            return batch_close(&b), false;
    }
    for (size_t i = 0; i < count; i++) {
        if (!batch_result(&b, rows, i))
            write_row(c, rows, i, multiply_fixed(table, scalars + i * bytes));
    }
    return batch_close(&b), true;
}

#endif
