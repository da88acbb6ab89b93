/* Recoders in base 2. */

#include "recode/recode.h"

#include "api/integer_recoders.h"

size_t kl_recode_binary(kl_term *terms, UNUSED const kl_recoder *recoder, const uint8_t *k,
                        size_t bytes) {
    size_t count = 0;
    for (size_t bit = 0; bit < 8 * bytes; bit++) {
        terms[count] = (kl_term){bit, 1};
        count += scalar_bit(k, bit);
    }
    return count;
}
