/* Tau-adic recoding, a word at a time.
 *
 * Let t be the even 2-adic root of t^2 - mu t + 2. Then a + b tau -> a + b t maps Z[tau] modulo
 * tau^64 onto the integers modulo 2^64, and one word decides over fifty digits. Only then is the
 * long element updated: less those digits, and divided by a power of tau. */

#include "recode/recode.h"

typedef struct {
    int64_t a, b;
} element;

/* What to do on seeing the low bits of an image. */
typedef struct {
    uint64_t image;   /* of the digit to subtract */
    uint64_t inverse; /* of (t/2)^advance: after a shift, it completes the division by t^advance */
    uint64_t low_quotient; /* (the bits seen - image) / t^advance */
    int32_t a, b;          /* the digit; zero if there is none here */
    kl_ref digit;
    int32_t advance;
} move;

struct kl_window {
    int mu, width, bits_seen;
    uint64_t root;
    element tau_powers[64];
    move moves[];
};

static uint64_t even_root(int mu) {
    uint64_t t = 0;
    for (int bit = 0; bit < 64; bit++)
        t = mu * (t * t + 2);
    return t;
}

kl_window *kl_window_new(int mu, int width, bool aligned, const int32_t *a, const int32_t *b,
                         int count) {
    /* A sliding window looks further than its width, to skip the zeros that follow a digit. */
    const int bits_seen = aligned ? width : MAX(width + 1, 8);
    kl_window *window = calloc(1, sizeof *window + (sizeof(move) << bits_seen));
    if (!window)
        return NULL;
    *window = (kl_window){mu, width, bits_seen, even_root(mu), {{1, 0}}};
    for (int i = 1; i < 64; i++) {
        element below = window->tau_powers[i - 1];
        window->tau_powers[i] = (element){-2 * below.b, below.a + mu * below.b};
    }

    /* Where a digit and a negated one share a residue, the digit comes last and stays. */
    const uint64_t mask = (1u << width) - 1;
    for (int sign = -1; sign <= 1; sign += 2) {
        for (int i = 0; i < count; i++) {
            uint64_t image = sign * (a[i] + b[i] * window->root);
            window->moves[image & mask] =
                (move){.image = image, .a = sign * a[i], .b = sign * b[i], .digit = sign * (i + 1)};
        }
    }

    /* t/2 = 1/(mu - t), since t (mu - t) = 2. */
    for (uint64_t seen = 0; seen < 1u << bits_seen; seen++) {
        move *m = &window->moves[seen];
        *m = window->moves[seen & mask];
        m->advance = __builtin_ctzll((seen - m->image) | 1u << bits_seen);
        m->inverse = 1;
        for (int i = 0; i < m->advance; i++)
            m->inverse *= mu - window->root;
        m->low_quotient = ((seen - m->image) >> m->advance) * m->inverse;
    }
    return window;
}

int kl_window_width(const kl_window *window) {
    return window->width;
}

/* (a + b tau - taken) / tau^n, in place: times the conjugate of tau^n, over 2^n. 0 < n < 64. */
INLINE void divide(const kl_window *window, uint64_t *a, uint64_t *b, size_t limbs, element taken,
                   int n) {
    const element power = window->tau_powers[n];
    const int64_t aa = power.a + window->mu * power.b, ab = 2 * power.b;
    const int64_t ba = -power.b, bb = power.a;
    int128 u = -(int128)taken.a * aa - (int128)taken.b * ab;
    int128 v = -(int128)taken.a * ba - (int128)taken.b * bb;
    uint64_t u_below = 0, v_below = 0;
    for (size_t i = 0; i < limbs; i++) {
        /* Each limb is read as signed, and what that takes away is handed on as a carry. */
        const int64_t x = a[i], y = b[i];
        u += (int128)x * aa + (int128)y * ab;
        v += (int128)x * ba + (int128)y * bb;
        if (i > 0) {
            a[i - 1] = u_below >> n | (uint64_t)u << (64 - n);
            b[i - 1] = v_below >> n | (uint64_t)v << (64 - n);
        }
        u_below = (uint64_t)u, v_below = (uint64_t)v;
        u >>= 64, v >>= 64;
        if (i + 1 < limbs) {
            u += (x >> 63 & aa) + (y >> 63 & ab);
            v += (x >> 63 & ba) + (y >> 63 & bb);
        }
    }
    a[limbs - 1] = u_below >> n | (uint64_t)u << (64 - n);
    b[limbs - 1] = v_below >> n | (uint64_t)v << (64 - n);
}

/* Whether the top limb only repeats the sign. */
INLINE bool top_limb_is_idle(const uint64_t *a, size_t limbs) {
    return (int64_t)a[limbs - 1] == (int64_t)a[limbs - 2] >> 63;
}

INLINE size_t recode(kl_term *terms, const kl_window *window, uint64_t *a, uint64_t *b,
                     size_t limbs, bool aligned) {
    const move steady = window->moves[0]; /* an aligned window always advances as this does */
    const uint64_t mask = (1u << window->bits_seen) - 1;
    const int last_start = 63 - window->bits_seen;
    size_t count = 0;
    for (int32_t exponent = 0; limbs > 1 || (a[0] | b[0]);) {
        uint64_t image = a[0] + b[0] * window->root;
        element taken = {0, 0};
        int n = 0;
        while (n <= last_start) {
            const move *m = &window->moves[image & mask];
            const element low = window->tau_powers[n], high = window->tau_powers[n + 1];
            terms[count] = (kl_term){exponent + n, m->digit};
            count += aligned || m->digit;
            taken.a += m->a * low.a + m->b * high.a;
            taken.b += m->a * low.b + m->b * high.b;
            /* The same step twice; the first has a product that need not wait for the look-up. */
            image = aligned ? (image >> steady.advance) * steady.inverse + m->low_quotient
                            : ((image - m->image) >> m->advance) * m->inverse;
            n += aligned ? steady.advance : m->advance;
        }
        divide(window, a, b, limbs, taken, n);
        exponent += n;
        while (limbs > 1 && top_limb_is_idle(a, limbs) && top_limb_is_idle(b, limbs))
            limbs--;
    }
    while (count && !terms[count - 1].digit)
        count--;
    return count;
}

size_t kl_recode_element(kl_term *terms, const kl_window *window, uint64_t *a, uint64_t *b,
                         size_t limbs) {
    const bool aligned = window->bits_seen == window->width;
    return aligned ? recode(terms, window, a, b, limbs, true)
                   : recode(terms, window, a, b, limbs, false);
}

size_t kl_recode_tau(kl_term *terms, const kl_recoder *recoder, const uint8_t *k,
                     UNUSED size_t bytes) {
    uint64_t remainder[2][REMAINDER_LIMBS];
    kl_reduce_scalar(remainder, recoder->modulus, k);
    return kl_recode_element(terms, recoder->window, remainder[0], remainder[1],
                             recoder->modulus->limbs);
}
