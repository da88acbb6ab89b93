/* Repeated squaring of many elements. Once each register holds one bit of them all, a square needs
 * no shift and no spreading: bit_slices_square only adds registers. The two transpositions cost
 * about two plain squarings. */
#ifndef KL_FIELD_BIT_SLICES_H
#define KL_FIELD_BIT_SLICES_H

#include "field/field.h"

/* Eight lanes keep to plain squares, which GFNI makes cheap. */
#if !KL_DEGREE || LANES == 8 || defined(KL_COMPACT)
#define SLICED_VECTORS 0
#else
#define SLICED_VECTORS 64

typedef slice bit_slices[64 * WORDS];

/* Within each pair, the units of the low or the high words of a and b, in turn. */
#define IN_TURN_1(i, n) i, i + n
#define IN_TURN_2(i, n) IN_TURN_1(i, n), IN_TURN_1(i + 1, n)
#define IN_TURN_4(i, n) IN_TURN_2(i, n), IN_TURN_2(i + 2, n)
#define IN_TURN_8(i, n) IN_TURN_4(i, n), IN_TURN_4(i + 4, n)
#if LANES == 2
#define IN_TURN(units, i) IN_TURN_##units(i, 2 * units)
#else
#define IN_TURN(units, i) IN_TURN_##units(i, 4 * units), IN_TURN_##units(i + 2 * units, 4 * units)
#endif

/* The same for each two of eight registers that lie `distance` apart. */
#define ZIP(r, distance, type, units)                                                              \
    UNROLLED for (int low = 0; low < 8; low++) {                                                   \
        typedef type vector __attribute__((vector_size(sizeof(slice))));                           \
        if (!(low & distance)) {                                                                   \
            const vector a = (vector)r[low], b = (vector)r[low + distance];                        \
            r[low] = (slice)SHUFFLE(a, b, IN_TURN(units, 0));                                      \
            r[low + distance] = (slice)SHUFFLE(a, b, IN_TURN(units, units));                       \
        }                                                                                          \
    }

/* In each byte, bit i of register j changes places with bit j of register i. */
NOINLINE void transpose_bits(slice *registers, int count) {
    for (slice *eight = registers; eight < registers + count; eight += 8) {
        slice r[8];
        UNROLLED for (int i = 0; i < 8; i++) r[i] = eight[i];
        UNROLLED for (int distance = 1; distance < 8; distance *= 2) {
            const uint64_t mask = UINT64_MAX / ((1 << distance) + 1);
            UNROLLED for (int i = 0; i < 8; i++) {
                if (!(i & distance)) {
                    const slice changed = (r[i] >> distance ^ r[i + distance]) & mask;
                    r[i + distance] ^= changed, r[i] ^= changed << distance;
                }
            }
        }
        UNROLLED for (int i = 0; i < 8; i++) eight[i] = r[i];
    }
}

/* Raises each vector to the power 2^times. A vector may be listed twice. */
NOINLINE void lanes_square_many(slice *const vectors[SLICED_VECTORS], int times,
                                bit_slices room[2]) {
    const int bits = 8 * CEIL_DIV(KL_DEGREE, 8);
    slice *from = room[0], *to = room[1], r[8];
    for (int group = 0; group < 8; group++) {
        for (int word = 0; word < WORDS; word++) {
            UNROLLED for (int i = 0; i < 8; i++) r[i] = vectors[8 * group + i][word];
            ZIP(r, 1, uint8_t, 8) /* which takes the lane out, and the last puts it back */
            ZIP(r, 4, uint8_t, 8)
            ZIP(r, 2, uint8_t, 8)
            ZIP(r, 1, uint8_t, 8)
            UNROLLED for (int byte = 0; byte < 8; byte++) {
                from[64 * word + 8 * byte + group] = r[byte];
            }
        }
    }
    transpose_bits(from, bits);
    while (times-- > 0) {
        bit_slices_square(to, from);
        slice *const squared = to;
        to = from, from = squared;
    }
    memset(from + KL_DEGREE, 0, (64 * WORDS - KL_DEGREE) * sizeof(slice));
    transpose_bits(from, bits);
    for (int group = 0; group < 8; group++) {
        for (int word = 0; word < WORDS; word++) {
            UNROLLED for (int byte = 0; byte < 8; byte++) {
                r[byte] = from[64 * word + 8 * byte + group];
            }
            ZIP(r, 1, uint8_t, 8)
            ZIP(r, 2, uint16_t, 4)
            ZIP(r, 4, uint32_t, 2)
            static const int places[8] = {0, 1, 4, 5, 2, 3, 6, 7}; /* as the zips left them */
            UNROLLED for (int i = 0; i < 8; i++) vectors[8 * group + places[i]][word] = r[i];
        }
    }
}

#endif
#endif
