/* Counting and timing. */

typedef struct {
    uint64_t M, S, I, additions, small_products, reductions, multi_squarings, word_products;
    uint64_t point_additions, doublings, frobenius;
} kl_counts;

/* Hands over and clears what the counting back end has counted on this thread. */
void kl_counts_take(kl_counts *counts, kl_counts *inside_inversions);

/* Each returns the nanoseconds of the whole run, or a negative number on failure. */
double kl_time_operation(const kl_curve *, const char *operation, uint64_t *state, size_t times);
double kl_time_recode(const kl_recoder *, const uint8_t *scalars, size_t bytes, size_t count);
double kl_time_sums(const kl_product *products, int products_each, size_t count);
double kl_time_direct(const kl_product *products, size_t count);
double kl_time_tables(const kl_scheme *, const kl_point *points, size_t count);
double kl_time_multiply(const kl_scheme *, const kl_point *, const uint8_t *scalars, size_t count);
double kl_time_cycles(size_t cycles); /* of the processor's own clock; a multiple of 8 */
