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

/* `count` bits of k from `low` on, where k is zero beyond both its ends. count <= 24. */
static uint32_t bits_at(const uint8_t *k, size_t bytes, ptrdiff_t low, int count) {
    const size_t first = low < 0 ? 0 : low / 8;
    uint32_t window = 0;
    if (first + sizeof window <= bytes)
        memcpy(&window, k + first, sizeof window);
    else if (first < bytes)
        memcpy(&window, k + first, bytes - first);
    window = low < 0 ? window << -low : window >> low % 8;
    return window & ((1u << count) - 1);
}

static kl_ref odd_digit(int digit) {
    return (digit + (digit > 0 ? 1 : -1)) / 2;
}

/* The mutual opposite form is 2k - k, bit by bit. */
size_t kl_recode_mof(kl_term *terms, UNUSED const kl_recoder *recoder, const uint8_t *k,
                     size_t bytes) {
    size_t count = 0;
    for (size_t bit = 0; bit < 8 * bytes; bit++) {
        const int digit = (bit && scalar_bit(k, bit - 1)) - scalar_bit(k, bit);
        terms[count] = (kl_term){bit, digit};
        count += digit != 0;
    }
    return count;
}

size_t kl_recode_wnaf(kl_term *terms, const kl_recoder *recoder, const uint8_t *k, size_t bytes) {
    const int width = recoder->options[0], reach = 24;
    size_t count = 0;
    for (size_t bit = 0, carry = 0; bit < 8 * bytes;) {
        /* Bits that equal the carry give zeros, and hand it on. */
        const int zeros = __builtin_ctz((bits_at(k, bytes, bit, reach) ^ -carry) | 1u << reach);
        bit += zeros;
        if (zeros == reach)
            continue;
        const int window = bits_at(k, bytes, bit, width) + carry;
        carry = window >> (width - 1);
        terms[count++] = (kl_term){bit, odd_digit(window - (int)(carry << width))};
        bit += width;
    }
    return count;
}

/* Okeya, Schmidt-Samoa, Spahn and Takagi: windows slide over the MOF from its high end. */
size_t kl_recode_wmof(kl_term *terms, const kl_recoder *recoder, const uint8_t *k, size_t bytes) {
    const int width = recoder->options[0];
    size_t count = 0;
    for (ptrdiff_t top = scalar_length(k, bytes); top >= 0;) {
        const int bits = bits_at(k, bytes, top - width, width + 1);
        if (bits >> width == (bits >> (width - 1) & 1)) {
            top--;
            continue;
        }
        const int value = (bits & ((1 << width) - 1)) - (bits >> 1), zeros = __builtin_ctz(value);
        top -= width;
        terms[count++] = (kl_term){top + 1 + zeros, odd_digit(value >> zeros)};
    }
    for (size_t i = 0; i < count / 2; i++) {
        const kl_term high = terms[i];
        terms[i] = terms[count - 1 - i];
        terms[count - 1 - i] = high;
    }
    return count;
}
