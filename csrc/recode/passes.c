/* Joint recoders, as passes of transducers over the columns of two scalars.
 *
 * A column has one term at most, so the terms take only half their room. The other half holds two
 * rows of symbols: each pass reads one, and writes the other. */

#include "recode/recode.h"

#include "api/integer_recoders.h"

typedef struct {
    int32_t *symbols;
    size_t length;
    bool high_end_first;
} row;

static size_t binary_columns(int32_t *columns, const uint8_t *k, size_t bytes) {
    const uint8_t *l = k + bytes;
    size_t length = 8 * bytes - 1;
    const int k_unit = scalar_bit(k, length) ? -3 : 3, l_unit = scalar_bit(l, length) ? -1 : 1;
    while (length && !scalar_bit(k, length - 1) && !scalar_bit(l, length - 1))
        length--;
    for (size_t i = 0; i < length; i++)
        columns[i] = k_unit * scalar_bit(k, i) + l_unit * scalar_bit(l, i) + 4;
    return length;
}

static size_t tau_columns(int32_t *columns, const kl_recoder *recoder, const uint8_t *k,
                          size_t bytes) {
    kl_term ones[TERM_CAPACITY(16 * REMAINDER_LIMBS)];
    size_t length = 0;
    for (int scalar = 0; scalar < 2; scalar++) {
        const size_t count = kl_recode_tau(ones, recoder, k + scalar * bytes, bytes);
        while (count && length <= (size_t)ones[count - 1].exponent)
            columns[length++] = 0;
        for (size_t i = 0; i < count; i++)
            columns[ones[i].exponent] += 2 - scalar;
    }
    return length;
}

INLINE int32_t symbol_at(row columns, size_t i, bool from_high_end) {
    return columns.symbols[from_high_end == columns.high_end_first ? i : columns.length - 1 - i];
}

static row run_pass(const kl_pass *pass, row input, int32_t *output) {
    size_t written = 0;
    int32_t state = 0;
    for (size_t i = 0; i <= input.length; i++) {
        const bool ended = i == input.length;
        const int32_t symbol = ended ? pass->symbols : symbol_at(input, i, pass->from_high_end);
        const kl_move move = pass->moves[state + symbol];
        /* Copying too much is cheaper than a branch on the count, which nothing can predict. */
        int32_t copied = 0;
        do {
            memcpy(output + written + copied, pass->outputs + move.first + copied,
                   KL_SYMBOLS_AT_ONCE * sizeof *output);
        } while ((copied += KL_SYMBOLS_AT_ONCE) < move.count);
        written += move.count;
        state = move.next_row;
    }
    return (row){output, written, pass->from_high_end};
}

size_t kl_recode_passes(kl_term *terms, const kl_recoder *recoder, const uint8_t *k, size_t bytes) {
    const size_t room = TERM_CAPACITY(bytes) / 2; /* 32 columns more than a scalar has bits */
    row columns = {(int32_t *)(terms + room), 0, false};
    int32_t *spare = columns.symbols + room;
    columns.length = recoder->modulus ? tau_columns(columns.symbols, recoder, k, bytes / 2)
                                      : binary_columns(columns.symbols, k, bytes / 2);
    for (const kl_pass *pass = recoder->data; pass; pass = pass->next) {
        int32_t *const read = columns.symbols;
        columns = run_pass(pass, columns, spare);
        spare = read;
    }
    size_t count = 0;
    for (size_t i = 0; i < columns.length; i++) {
        const kl_ref digit = symbol_at(columns, i, false);
        terms[count] = (kl_term){i, digit};
        count += digit != 0;
    }
    return count;
}
