/* Tapes: straight-line programs of point operations. */

/* A table tape fills a table of affine points, whose first entries are the inputs. */
typedef enum {
    KL_ENTRY_FROBENIUS, /* target = tau(left) */
    KL_ENTRY_SUM,       /* target = left + right, once the inversion is shared */
    KL_SHARE_INVERSION  /* completes the sums since the last one */
} kl_table_op;

typedef struct {
    kl_table_op op;
    int32_t target;
    kl_ref left, right;
} kl_table_step;

typedef struct {
    const kl_table_step *steps;
    int32_t length;
    int32_t entries; /* all that the steps use */
    int32_t digits;  /* the leading entries, which stay in use afterwards */
} kl_table_tape;

/* A main tape works on accumulators, which start at infinity. Number 0 is the result. */
#define KL_ACCUMULATORS 4

typedef enum {
    KL_ADD_ENTRY,       /* argument: a kl_ref into the table */
    KL_ADD_ACCUMULATOR, /* argument: a kl_ref among the other accumulators */
    KL_DOUBLE,          /* argument: how often */
    KL_FROBENIUS,       /* likewise */
    KL_CLEAR
} kl_op;

typedef struct {
    kl_op op;
    int32_t accumulator, argument;
} kl_step;

typedef enum { KL_AFFINE, KL_LOPEZ_DAHAB, KL_LAMBDA, KL_JACOBIAN } kl_coordinates;
