/* Itoh and Tsujii's inversion of a secret. The tables of field/powers.h are indexed by the value,
 * so here a long run of squarings is a product with a matrix over GF(2), all of which is read.
 *
 * The matrix is kept by its diagonals, in blocks of 64 by 64. Word o of the image is the sum of
 * (word i, rotated by r) & (diagonal r of block o, i), which needs no masks. The places of a vector
 * take neighbouring r, and Horner's rule supplies the rest of each rotation. */
#ifndef KL_CONSTANT_TIME_BINARY_INVERSION_H
#define KL_CONSTANT_TIME_BINARY_INVERSION_H

#include "field/field.h"

#if defined(__AVX512F__)
#define DIAGONALS 8
#elif defined(__AVX2__)
#define DIAGONALS 4
#else
#define DIAGONALS 2
#endif

typedef uint64_t diagonals __attribute__((vector_size(8 * DIAGONALS), may_alias));

#define WORDS_IN_USE(c) CEIL_DIV(DEGREE(c), 64)

INLINE size_t matrix_length(const kl_curve *c) {
    return WORDS_IN_USE(c) * WORDS_IN_USE(c) * (64 / DIAGONALS);
}

INLINE size_t diagonals_at(const kl_curve *c, int output, int step, int input) {
    return (output * (64 / DIAGONALS) + step) * WORDS_IN_USE(c) + input;
}

static void matrix_fill(const kl_curve *c, diagonals *matrix, int squarings) {
    fe image_of_z = {{2, 0}}, image;
    memset(matrix, 0, matrix_length(c) * sizeof *matrix);
    fe_sqr_times(c, image_of_z, image_of_z, squarings);
    fe_set_bit(image, 1);
    for (int from = 0; from < DEGREE(c); from++) {
        for (int word = 0; word < WORDS_IN_USE(c); word++) {
            for (uint64_t rest = WORD(image, word); rest; rest &= rest - 1) {
                const int r = (__builtin_ctzll(rest) - from) & 63, place = r % DIAGONALS;
                const size_t at = diagonals_at(c, word, (63 - r) / DIAGONALS, from / 64);
                ((uint64_t *)&matrix[at])[place] |= UINT64_C(1) << (from + place) % 64;
            }
        }
        fe_mul(c, image, image, image_of_z);
    }
}

NOINLINE void matrix_apply(const kl_curve *c, fe r, const fe a, const diagonals *matrix) {
    diagonals inputs[WORDS], places;
    fe image = {0};
    COUNT(multi_squarings, 1);
    UNROLLED for (int i = 0; i < DIAGONALS; i++) places[i] = i;
    UNROLLED for (int i = 0; i < WORDS; i++) {
        const diagonals word = (diagonals){0} + WORD(a, i);
        inputs[i] = word << places | word >> 1 >> (63 - places);
    }
    UNROLLED for (int output = 0; output < WORDS_IN_USE(c); output++) {
        diagonals sum = {0};
        for (int step = 0; step < 64 / DIAGONALS; step++) {
            diagonals terms = {0};
            UNROLLED for (int i = 0; i < WORDS_IN_USE(c); i++) terms ^= inputs[i] & *matrix++;
            sum = (sum << DIAGONALS | sum >> (64 - DIAGONALS)) ^ terms;
        }
        uint64_t word = 0;
        UNROLLED for (int i = 0; i < DIAGONALS; i++) word ^= sum[i];
        WORD(image, output) = word;
    }
    fe_copy(r, image);
}

typedef struct {
    const kl_curve *curve;
    const diagonals *matrices[10]; /* by the bit of m - 1 that uses them, or NULL */
} inverter;

INLINE int matrix_count(const kl_curve *c) {
    const int longest_run_without =
        WORDS_IN_USE(c) * WORDS_IN_USE(c) * (DIAGONALS + 8) / DIAGONALS / 3 + 4;
    int count = 0;
    while (run_at(c, count) > longest_run_without)
        count++;
    return count;
}

INLINE size_t inverter_room(const kl_curve *c) {
    return matrix_count(c) * matrix_length(c) * sizeof(diagonals);
}

static void inverter_start(inverter *self, const kl_curve *c, diagonals *room) {
    *self = (inverter){.curve = c};
    for (int bit = 0; bit < matrix_count(c); bit++, room += matrix_length(c)) {
        matrix_fill(c, room, run_at(c, bit));
        self->matrices[bit] = room;
    }
}

INLINE bool by_matrix(const kl_curve *c, fe value, const void *tables, int bit) {
    const diagonals *matrix = ((const inverter *)tables)->matrices[bit];
    if (matrix)
        matrix_apply(c, value, value, matrix);
    return matrix;
}

/* Zero gives zero. */
static void secret_invert(const inverter *self, fe r, const fe a) {
    invert_by(self->curve, r, a, by_matrix, self);
}

#endif
