/* The linear maps of the field: multi-squaring, the square root and the traces. */

#include "field/nibble_tables.h"
#ifdef POWERS_BY_MATRICES
#include "field/vpclmul/matrices.h"
#endif

/* x -> x^(2^squarings). */
static kl_power *power_new(const kl_curve *c, int squarings) {
    kl_power *power = power_blank(c);
    if (!power)
        return NULL;
    fe image_of_z = {{2, 0}}, image;
    fe_sqr_times(c, image_of_z, image_of_z, squarings);
    fe_set_bit(image, 1);
    for (int bit = 0; bit < DEGREE(c); bit++) {
        power_set(c, power, bit, image);
        fe_mul(c, image, image, image_of_z);
    }
    return power;
}

INLINE void fe_power(const kl_curve *c, fe r, const fe a, const kl_power *power) {
    COUNT(multi_squarings, 1);
    power_apply(c, r, a, power);
}

/* The even bits of four words, as two words. */
INLINE pair even_bits(pair low, pair high) {
    typedef uint16_t wide __attribute__((vector_size(2 * sizeof(pair))));
    typedef uint8_t narrow __attribute__((vector_size(sizeof(pair))));
    typedef uint64_t words __attribute__((vector_size(2 * sizeof(pair))));
    words bits = (words){low[0], low[1], high[0], high[1]} & 0x5555555555555555;
    bits = (bits | bits >> 1) & 0x3333333333333333;
    bits = (bits | bits >> 2) & 0x0f0f0f0f0f0f0f0f;
    return (pair) __builtin_convertvector((wide)(bits | bits >> 4), narrow);
}

/* With a = e(z)^2 + z o(z)^2, for its even and its odd bits, the root is e + sqrt(z) o (Fong,
 * Hankerson, Lopez and Menezes). That leaves the cache to the half-trace's table. */
NOINLINE void fe_sqrt(const kl_curve *c, fe r, const fe a) {
    fe even, odd, root_of_z;
    fe_product product;
    COUNT(square_roots, 1);
    EACH_LIMB(fe, i) {
        const pair none = {0};
        const pair low = 2 * i < PAIRS ? a[2 * i] : none;
        const pair high = 2 * i + 1 < PAIRS ? a[2 * i + 1] : none;
        even[i] = even_bits(low, high), odd[i] = even_bits(low >> 1, high >> 1);
    }
    memcpy(root_of_z, c->root_of_z, sizeof(fe));
    fe_polynomial_mul(c, product, odd, root_of_z);
    fe_polynomial_mod(c, root_of_z, product);
    fe_xor(r, root_of_z, even);
}

/* r = a + a^4 + ... + a^(2^(m - 1)). If m is odd, r^2 + r = a + Tr(a). If it is even, r is some
 * solution of r^2 + r = a, for an a of trace 0. */
INLINE void fe_half_trace(const kl_curve *c, fe r, const fe a) {
    COUNT(half_traces, 1);
    fe_by_table(c, r, a, c->half_trace);
}

INLINE bool fe_trace(const kl_curve *c, const fe a) {
    uint64_t bits = 0;
    UNROLLED for (int i = 0; i < WORDS; i++) bits ^= WORD(a, i) & c->traces[i];
    return __builtin_parityll(bits);
}

/* The half-trace before it has a table: a sum of n terms doubles its length under x^(4^n). The
 * lengths are the leading bits of m - 1, for which the inversion has tables. */
static void half_trace_by_chain(const kl_curve *c, fe r, const fe a) {
    const int target = DEGREE(c) - 1;
    fe shifted;
    fe_copy(r, a);
    for (int bit = 30 - __builtin_clz(target); bit >= 0; bit--) {
        fe_copy(shifted, r);
        for (int twice = 0; bit && twice < 2; twice++) {
            if (c->powers[bit])
                fe_power(c, shifted, shifted, c->powers[bit]);
            else
                fe_sqr_times(c, shifted, shifted, target >> (bit + 1));
        }
        if (bit)
            fe_xor(r, r, shifted);
        if (!bit || target >> bit & 1) {
            fe_sqr_times(c, r, r, 2);
            fe_xor(r, r, a);
        }
    }
}

/* For an even degree, by elimination. The map r -> r^2 + r misses one pivot: that of trace 1. */
static bool tabulate_solutions(kl_curve *c, nibble_images *table) {
    struct {
        fe image, source;
    } *const pivots = calloc(DEGREE(c) + 1, sizeof *pivots), *const row = pivots + DEGREE(c);
    for (int pass = 0; pivots && pass < 2; pass++) {
        for (int bit = 0; bit < DEGREE(c); bit++) {
            memset(row, 0, sizeof *row);
            WORD(row->image, bit / 64) = 1ull << bit % 64;
            if (pass == 0) {
                fe_copy(row->source, row->image);
                fe_sqr(c, row->image, row->source);
                fe_xor(row->image, row->image, row->source);
            }
            for (int top = DEGREE(c) - 1; top >= 0; top--) {
                if (!(WORD(row->image, top / 64) >> top % 64 & 1))
                    continue;
                if (pass == 0 && fe_is_zero(pivots[top].image))
                    pivots[top] = *row;
                fe_xor(row->image, row->image, pivots[top].image);
                fe_xor(row->source, row->source, pivots[top].source);
            }
            if (pass == 1) {
                images_set(table, bit, row->source);
                c->traces[bit / 64] |= (uint64_t)!fe_is_zero(row->image) << bit % 64;
            }
        }
    }
    const bool had_memory = pivots;
    free(pivots);
    return had_memory;
}

/* Gives a new curve, which has its `powers`, what the three functions above read. */
static bool tabulate(kl_curve *c) {
    nibble_images *table = images_new(c);
    if (!(c->half_trace = table))
        return false;
    fe root = {{2, 0}};
    fe_sqr_times(c, root, root, DEGREE(c) - 1);
    fe_store(c, c->root_of_z, root);
    if (DEGREE(c) % 2 == 0)
        return tabulate_solutions(c, table);
    for (int bit = 0; bit < DEGREE(c); bit++) {
        fe monomial = {0}, image, square;
        WORD(monomial, bit / 64) = 1ull << bit % 64;
        if (bit && bit % 2 == 0)
            fe_sqr(c, image, (pair *)table[bit / 8][1 << bit / 2 % 4]);
        else
            half_trace_by_chain(c, image, monomial);
        images_set(table, bit, image);
        fe_sqr(c, square, image);
        c->traces[bit / 64] |= (square[0] ^ image[0] ^ monomial[0])[0] << bit % 64;
    }
    return true;
}
