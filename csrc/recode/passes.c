/* Joint recoders, as passes of transducers over the columns of two scalars.
 *
 * All of it happens in place: until the end, terms[i].digit is the symbol of column i. */

#include "recode/recode.h"

#include "api/integer_recoders.h"

static size_t binary_columns(kl_term *columns, const uint8_t *k, size_t bytes) {
    const uint8_t *l = k + bytes;
    size_t length = 8 * bytes - 1;
    const int k_unit = scalar_bit(k, length) ? -3 : 3, l_unit = scalar_bit(l, length) ? -1 : 1;
    while (length && !scalar_bit(k, length - 1) && !scalar_bit(l, length - 1))
        length--;
    for (size_t i = 0; i < length; i++)
        columns[i].digit = k_unit * scalar_bit(k, i) + l_unit * scalar_bit(l, i) + 4;
    return length;
}

static size_t tau_columns(kl_term *columns, const kl_recoder *recoder, const uint8_t *k,
                          size_t bytes) {
    kl_term ones[TERM_CAPACITY(16 * REMAINDER_LIMBS)];
    size_t length = 0;
    for (int row = 0; row < 2; row++) {
        const size_t count = kl_recode_tau(ones, recoder, k + row * bytes, bytes);
        for (size_t i = 0; i < count; i++) {
            while (length <= (size_t)ones[i].exponent)
                columns[length++].digit = 0;
            columns[ones[i].exponent].digit += 2 - row;
        }
    }
    return length;
}

static size_t run_pass(const kl_pass *pass, kl_term *columns, size_t length) {
    const ptrdiff_t stride = pass->from_high_end ? -1 : 1;
    ptrdiff_t read = pass->from_high_end ? (ptrdiff_t)length - 1 : 0, written = read;
    int32_t row = 0;
    for (size_t i = 0; i <= length; i++, read += stride) {
        const kl_move move = pass->moves[row + (i < length ? columns[read].digit : pass->symbols)];
        for (int32_t j = 0; j < move.count; j++, written += stride)
            columns[written].digit = pass->outputs[move.first + j];
        row = move.next_row;
    }
    return pass->from_high_end ? length : (size_t)written;
}

size_t kl_recode_passes(kl_term *terms, const kl_recoder *recoder, const uint8_t *k, size_t bytes) {
    size_t length = recoder->modulus ? tau_columns(terms, recoder, k, bytes / 2)
                                     : binary_columns(terms, k, bytes / 2);
    for (const kl_pass *pass = recoder->data; pass; pass = pass->next)
        length = run_pass(pass, terms, length);
    size_t count = 0;
    for (size_t i = 0; i < length; i++) {
        const kl_ref digit = terms[i].digit;
        terms[count] = (kl_term){i, digit};
        count += digit != 0;
    }
    return count;
}
