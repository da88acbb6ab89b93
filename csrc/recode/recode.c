#include "recode/recode.h"

size_t kl_term_capacity(size_t bytes) {
    return TERM_CAPACITY(bytes);
}

bool kl_recode_weights(int64_t *weights, const kl_recoder *recoder, const uint8_t *scalars,
                       size_t bytes, size_t count) {
    kl_term *terms = allocate(TERM_CAPACITY(bytes) * sizeof *terms);
    if (!terms)
        return false;
    for (size_t i = 0; i < count; i++)
        weights[i] = kl_recode(terms, recoder, scalars + i * bytes, bytes);
    free(terms);
    return true;
}
