/* A map that is linear over GF(2), as the image of each value of each nibble. Applying it adds one
 * row for each nibble (Bos, Kleinjung, Niederhagen and Schwabe). */

/* A table's rows are added in the widest vectors that they fill well. */
#if defined(__AVX512F__) && WORDS > 4 && WORDS <= 8
#define ROW_VECTOR_WORDS 8
#elif defined(__AVX2__)
#define ROW_VECTOR_WORDS 4
#else
#define ROW_VECTOR_WORDS 2
#endif
#define ROW_VECTORS CEIL_DIV(WORDS, ROW_VECTOR_WORDS)

/* Where rows take several vectors, unrolled code works out every address first, and spills them. */
#if ROW_VECTORS == 1 && !defined(KL_COMPACT)
#define UNROLLED_IF_NARROW _Pragma("GCC unroll 32")
#else
#define UNROLLED_IF_NARROW
#endif

typedef uint64_t row_vector __attribute__((vector_size(8 * ROW_VECTOR_WORDS), may_alias));
typedef row_vector power_row[ROW_VECTORS];

typedef power_row nibble_images[16];

INLINE int nibble_count(const kl_curve *c) {
    return 2 * CEIL_DIV(DEGREE(c), 8);
}

static nibble_images *images_new(const kl_curve *c) {
    nibble_images *table = allocate(nibble_count(c) * sizeof *table);
    return table ? memset(table, 0, nibble_count(c) * sizeof *table) : NULL;
}

/* Enters the image of z^bit. The lower bits must have theirs. */
static void images_set(nibble_images *table, int bit, const fe image) {
    power_row *rows = table[bit / 4];
    const int weight = 1 << bit % 4;
    for (int lower = 0; lower < weight; lower++)
        fe_xor((pair *)rows[weight + lower], (pair *)rows[lower], image);
}

NOINLINE void fe_by_table(const kl_curve *c, fe r, const fe a, const nibble_images *table) {
    power_row sums[2] = {0}; /* two, so that the additions overlap */
    const uint8_t *bytes = (const uint8_t *)a;
    UNROLLED_IF_NARROW for (int i = 0; i < nibble_count(c); i += 2) {
        const size_t byte = bytes[i / 2];
        EACH_LIMB(power_row, j) {
            sums[0][j] ^= table[i][byte & 15][j];
            sums[1][j] ^= table[i + 1][byte >> 4][j];
        }
    }
    EACH_LIMB(fe, i) {
        const int j = 2 * i / ROW_VECTOR_WORDS, word = 2 * i % ROW_VECTOR_WORDS;
        const row_vector sum = sums[0][j] ^ sums[1][j];
        r[i] = (pair){sum[word], sum[word + 1]};
    }
}

#ifndef POWERS_BY_MATRICES

/* A kl_power is such a table, unless the back end has a better form. */

static kl_power *power_blank(const kl_curve *c) {
    return (kl_power *)images_new(c);
}

static void power_set(kl_power *power, int bit, const fe image) {
    images_set((nibble_images *)power, bit, image);
}

INLINE void power_apply(const kl_curve *c, fe r, const fe a, const kl_power *power) {
    fe_by_table(c, r, a, (const nibble_images *)power);
}

/* Lanes 2j and 2j + 1 get u and v, after j applications. It overwrites u and v. */
INLINE void power_iterate(const kl_curve *c, lanes r, fe u, fe v, const kl_power *power) {
    for (int lane = 0; lane < LANES; lane += 2) {
        if (lane > 0)
            power_apply(c, u, u, power), power_apply(c, v, v, power);
        lanes_put(r, lane, u);
        lanes_put(r, lane + 1, v);
    }
}

#endif
