/* What every file of the core starts from. */
#ifndef KL_CORE_H
#define KL_CORE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "api/recoding.h"
#include "api/tapes.h"
#include "api/formulas.h"
#include "api/engine.h"
#include "api/measuring.h"

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__ || !defined(__SIZEOF_INT128__)
#error "koblitz-lab needs a little-endian 64-bit processor, and gcc or clang"
#endif

/* The builds that count and emulate are for tests and figures, and should be quick to compile. */
#ifdef KL_COMPACT
#define INLINE static inline
#define UNROLLED
#else
#define INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 20")
#endif
#define NOINLINE static __attribute__((noinline, unused))
#define UNUSED __attribute__((unused))
#define RARELY(condition) __builtin_expect(!!(condition), 0)

#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define CEIL_DIV(a, b) (((a) + (b) - 1) / (b))
#define LENGTH(array) (sizeof(array) / sizeof *(array))

#define PASTE_(a, b) a##b
#define PASTE(a, b) PASTE_(a, b)

/* The elements of two vectors at the given places, which count on from a into b. */
#ifdef __clang__
#define SHUFFLE(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define SHUFFLE(a, b, ...) __builtin_shuffle(a, b, (__typeof__(a)){__VA_ARGS__})
#endif

typedef __int128 int128;
typedef unsigned __int128 uint128;

/* Memory that suits the widest vectors. Release it with free. */
INLINE void *allocate(size_t bytes) {
    void *memory;
    return posix_memalign(&memory, 64, MAX(bytes, 1)) ? NULL : memory;
}

INLINE int ref_index(kl_ref ref) {
    return abs(ref) - 1;
}

INLINE bool scalar_bit(const uint8_t *k, size_t bit) {
    return k[bit / 8] >> bit % 8 & 1;
}

INLINE size_t scalar_length(const uint8_t *k, size_t bytes) {
    size_t bits = 8 * bytes;
    while (bits && !k[bits / 8 - 1])
        bits -= 8;
    while (bits && !scalar_bit(k, bits - 1))
        bits--;
    return bits;
}

/* The size of a scalar for the fastest methods. */
INLINE size_t scalar_bytes(const kl_curve *c) {
    return 8 * CEIL_DIV(c->m, 64);
}

/* Every engine's radix table starts with this. */
typedef struct {
    const kl_curve *curve;
    int width, windows;
} radix_table_head;

/* Whether the caller wants this call to stop; see kl_set_interrupt_test. It reads the clock. */
bool kl_interrupted(void);

/* The same for a loop whose rounds are short. */
INLINE bool interrupted_at(size_t round) {
    return round % 256 == 255 && kl_interrupted();
}

#endif
