/* Multiplies under valgrind, with each scalar marked as undefined. Memcheck then reports every
 * branch and every address that depends on it. check.py writes the work to standard input.
 *
 * Usage: driver BUILD constant-time|fastest. BUILD is one of those in csrc's meson.build files. */

#include <stdio.h>
#include <valgrind/memcheck.h>

#include "api.h"
#include "backends.h"

/* The linker sends the core's choice of a back end here. Valgrind runs ADX, but does not say so. */
const backend *__wrap_kl_usable_backend(const char *build) {
    static backend chosen;
    chosen = (backend){.tuned_build = build, .any_degree_build = build};
    return &chosen;
}

bool __wrap_kl_backend_usable(UNUSED const char *build) {
    return true;
}

bool __wrap_kl_backend_has_mulx(const char *build) {
    return !strcmp(build, "mulx");
}

static void *take(size_t bytes) {
    void *data = allocate(bytes);
    if (!data || fread(data, 1, bytes, stdin) != bytes)
        exit(EXIT_FAILURE);
    return data;
}

static int take_int(void) {
    return *(int32_t *)take(sizeof(int32_t));
}

static const kl_curve *take_curve(const char *build) {
    const int m = take_int(), terms = take_int(), *tail = take(terms * sizeof *tail);
    const uint8_t *p = take(8 * KL_WORDS), *a = take(8 * KL_WORDS), *b = take(8 * KL_WORDS);
    return m ? kl_curve_new(build, m, tail, terms, a, b) : kl_prime_curve_new(build, p, a, b);
}

static const kl_tau_windows *take_windows(const kl_curve *c) {
    if (!take_int())
        return NULL;
    kl_tau_windows *windows = take(sizeof *windows);
    windows->lane_step = c->engine->power_new(c, windows->width * windows->rounds);
    return windows;
}

static void put(kl_point product) {
    uint8_t unknown[sizeof product];
    /* A finite product has the scalar's taint, or nothing was checked. */
    if (VALGRIND_GET_VBITS(&product, unknown, sizeof product) == 1 && unknown[0])
        fputs("tainted\n", stderr);
    VALGRIND_MAKE_MEM_DEFINED(&product, sizeof product);
    fwrite(&product, sizeof product, 1, stdout);
}

int main(int argc, char **argv) {
    const kl_curve *c = argc == 3 ? take_curve(argv[1]) : NULL;
    if (!c)
        return EXIT_FAILURE;
    const kl_engine *engine = c->engine;
    const kl_tau_windows *windows = take_windows(c);
    const kl_subgroup *group = take_int() ? take(sizeof *group) : NULL;
    const int bits = take_int(), order_bits = take_int(), count = take_int();
    const kl_point *points = take(count * sizeof *points); /* G, and then another of its subgroup */
    uint8_t *k = take(8 * KL_WORDS);
    kl_point r;
    VALGRIND_MAKE_MEM_UNDEFINED(k, 8 * KL_WORDS);

    if (!strcmp(argv[2], "fastest")) {
        put(engine->multiply_fixed(engine->radix_table_new(c, points, order_bits, 4), k));
        return EXIT_SUCCESS;
    }
    const kl_multiplier *general = engine->constant_time->general_new(c, windows);
    const kl_multiplier *fixed = engine->constant_time->fixed_new(general, points, order_bits);
    fixed->multiply(fixed, &r, points, k, fixed->bits), put(r);
    for (int i = 1; i < count; i++)
        general->multiply(general, &r, &points[i], k, bits), put(r);
    if (group) {
        const kl_multiplier *inside = engine->constant_time->subgroup_new(c, group);
        inside->multiply(inside, &r, &points[1], k, bits), put(r);
    }
    return EXIT_SUCCESS;
}
