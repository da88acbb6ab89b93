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

INLINE void add_images(fe r, const uint8_t *bytes, int nibbles, const nibble_images *table) {
    power_row sums[2] = {0}; /* two, so that the additions overlap */
    UNROLLED_IF_NARROW for (int i = 0; i < nibbles; i += 2) {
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

NOINLINE void fe_by_table(const kl_curve *c, fe r, const fe a, const nibble_images *table) {
    add_images(r, (const uint8_t *)a, nibble_count(c), table);
}

#ifndef POWERS_BY_MATRICES

/* A kl_power is such a table, unless the back end has a better form. A curve's several tables must
 * share the second-level cache, so where products are cheap a long element is cut into pieces. The
 * map keeps products: the image is the sum of the pieces' images times their weights. */
#if defined(PAIR_MUL) && KL_DEGREE > 256
#define PIECES 3
#else
#define PIECES 1
#endif
#define PIECE_BITS(c) (8 * CEIL_DIV(DEGREE(c), 8 * PIECES))

struct kl_power {
    fe weights[PIECES];
    nibble_images images[] __attribute__((aligned(64)));
};

static kl_power *power_blank(const kl_curve *c) {
    const size_t bytes = sizeof(kl_power) + PIECE_BITS(c) / 4 * sizeof(nibble_images);
    kl_power *power = allocate(bytes);
    return power ? memset(power, 0, bytes) : NULL;
}

static void power_set(const kl_curve *c, kl_power *power, int bit, const fe image) {
    if (bit < PIECE_BITS(c))
        images_set(power->images, bit, image);
    if (bit % PIECE_BITS(c) == 0)
        fe_copy(power->weights[bit / PIECE_BITS(c)], image);
}

NOINLINE void power_apply(const kl_curve *c, fe r, const fe a, const kl_power *power) {
    fe images[PIECES];
    fe_product sum = {0}, product;
    for (int i = 0; i < PIECES; i++) {
        const uint8_t *piece = (const uint8_t *)a + i * PIECE_BITS(c) / 8;
        add_images(images[i], piece, PIECE_BITS(c) / 4, power->images);
    }
    if (PIECES == 1)
        return fe_copy(r, images[0]);
    for (int i = 1; i < PIECES; i++) {
        fe_mul_unreduced(c, product, images[i], power->weights[i]);
        fe_product_add(sum, product);
    }
    fe_reduce(c, r, sum);
    fe_xor(r, r, images[0]);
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
