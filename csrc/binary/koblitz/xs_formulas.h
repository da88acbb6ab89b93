/* The formulas of xs.h on ELEMENT, which is fe or lanes: xs.h includes this once for each. */

#define XS(name) PASTE(F(xs), _##name)

typedef struct {
    ELEMENT X, S, Z, T;
} F(xs);

/* s from y, and equally y from s. */
INLINE void XS(exchange_y_and_s)(const kl_curve *c, ELEMENT r, const ELEMENT x, const ELEMENT y) {
    ELEMENT offset;
    F(sqr)(c, offset, x);
    F(add_scaled)(c, offset, x, &c->a);
    F(add)(r, y, offset);
}

/* r = p + (X2 : S2 : Z2 : T2), given ZZ = Z1 Z2: a further 6M + 2S, and 1M more for each of
 * a != 0, a > 1 and b != 1. r may be p, and may hold any of the other arguments. */
INLINE void XS(add_given)(const kl_curve *c, F(xs) * r, const F(xs) * p, const ELEMENT X2,
                          const ELEMENT S2, const ELEMENT T2, const ELEMENT ZZ) {
    ELEMENT XX, SS, D, E, F, G;
    COUNT(point_additions, ELEMENTS);
    F(mul)(c, XX, p->X, X2);
    F(add)(D, p->S, p->T);
    F(add)(E, S2, T2);
    F(mul)(c, SS, p->S, S2);
    F(sqr)(c, G, ZZ);
    F(scale)(c, G, &c->b);
    F(mul)(c, D, D, E);
    F(sqr)(c, F, XX);
    if (!c->a.is_zero) {
        F(mul)(c, E, XX, ZZ);
        F(scale)(c, E, &c->a_squared);
    }
    F(add)(r->X, F, G);
    F(add)(r->Z, D, SS);
    if (!c->a.is_zero) {
        F(add)(SS, SS, E);
        F(add)(D, D, E);
    }
    F(mul_add)(c, r->S, F, SS, G, D);
    F(mul)(c, r->T, r->X, r->Z);
}

/* r = p + q, in 7M + 2S for a = 0. r may be p or q. */
NOINLINE void XS(add)(const kl_curve *c, F(xs) * r, const F(xs) * p, const F(xs) * q) {
    ELEMENT ZZ;
    F(mul)(c, ZZ, p->Z, q->Z);
    XS(add_given)(c, r, p, q->X, q->S, q->T, ZZ);
}

/* r = p + (x, s), in 6M + 2S for a = 0. r may be p. */
NOINLINE void XS(add_affine)(const kl_curve *c, F(xs) * r, const F(xs) * p, const ELEMENT x,
                             const ELEMENT s) {
    XS(add_given)(c, r, p, x, s, x, p->Z);
}

#undef XS
