/* Products in which no branch and no address depends on the scalar. All else is public: the curve,
 * the point, and the bound on the scalar's length. */

/* It begins every object that multiplies. Release one with kl_free. */
typedef struct kl_multiplier kl_multiplier;
struct kl_multiplier {
    /* k is below 2^bits, and fills whole words. False if memory ran out. */
    bool (*multiply)(const kl_multiplier *, kl_point *r, const kl_point *p, const uint8_t *k,
                     size_t bits);
    const kl_curve *curve;
    size_t bits; /* the usual bound, and for a known point the only one */
    int stored_points;
};

#define KL_RUN_DIGITS 60 /* tau-adic digits that one word decides; the widths divide it */

/* Aligned tau-adic windows for the subgroup of a Koblitz curve. Digit u is u modulo tau^width, and
 * digit -u is its negative, for u up to 2^(width - 1). */
typedef struct {
    kl_modulus modulus;        /* delta */
    int width;                 /* 3, 4 or 5 */
    int rounds;                /* the windows of one lane; all lanes together hold any remainder */
    uint64_t root;             /* the even t with t^2 - mu t + 2 = 0 modulo 2^64 */
    uint64_t inverse;          /* of (t/2)^width */
    uint64_t a[2], b[2];       /* a signed nibble for each u modulo 32: its digit is a + b tau */
    int64_t tau_powers[61][2]; /* up to KL_RUN_DIGITS */
    int32_t conjugates[7];     /* the digits that are the powers of mu - tau, from the first */
    int32_t sources[17];       /* for an even u: the digit that gives it, times tau */
    const kl_power *lane_step; /* tau^(width rounds) */
} kl_tau_windows;

/* G's subgroup on a prime curve, if its order is prime. */
typedef struct {
    int order_bits;
    int half_bits;      /* bounds both halves of a remainder; 0 if scalars stay whole */
    kl_modulus lattice; /* of phi, for a = 0 and for scalars of the multiplier's `bits` */
} kl_subgroup;

struct kl_constant_time {
    /* For any point. The windows are NULL but on a Koblitz curve, and must outlive the result. */
    kl_multiplier *(*general_new)(const kl_curve *, const kl_tau_windows *);
    /* For one point, whose order is odd and above 32. It needs the general one to stay. */
    kl_multiplier *(*fixed_new)(const kl_multiplier *general, const kl_point *, int bits);
    /* For any point of that subgroup. A binary engine has none. */
    kl_multiplier *(*subgroup_new)(const kl_curve *, const kl_subgroup *);
};

/* For python/point_type.c, as a kl_route is. */
typedef struct {
    const kl_multiplier *general[2]; /* for any point, and for one of G's subgroup */
    const kl_multiplier *generator;  /* NULL until it has been built */
} kl_secret_route;
