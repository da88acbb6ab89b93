"""Write the unrolled product, square and reduction of one binary field as a C header.

Usage: binary_field.py DEGREE OUTPUT
"""

import sys
from functools import reduce
from pathlib import Path

from layouts import Layout, Packed, Polynomial, Sliced
from manifest import TAILS, exponents

FIELD = "UNUSED const kl_curve *c"


def reduced(layout: Layout, value: Polynomial, m: int) -> Polynomial:
    while value.bits > m:
        excess = layout.shift(value, -m)
        for factor in TAILS[m]:
            excess = reduce(layout.add, [layout.shift(excess, power) for power in factor])
        value = layout.add(layout.truncate(value, m), excess)
    return value


def folds(m: int) -> bool:
    """A back end may prefer a product for each word to the shifts of a pentanomial."""
    tail = exponents(m)
    return len(tail) == 4 and -m % 64 + tail[0] < 64


def folded(layout: Layout, value: Polynomial, m: int) -> Polynomial:
    """With the words above an element's multiplied by the remainder of their place."""
    words = -(-m // 64)
    remainder = sum(1 << 64 * words - m + exponent for exponent in exponents(m))
    return layout.add(layout.truncate(value, 64 * words), layout.times(value, words, remainder))


def shifted_down(layout: Layout, value: Polynomial, m: int) -> Polynomial:
    """Likewise by shifts, for a trinomial: whole limbs need no shift to take them off."""
    whole = layout.limb_bits * layout.limb_count(m)
    while value.bits > whole and len(exponents(m)) == 2:
        excess = layout.shift(value, -whole)
        parts = (layout.shift(excess, whole - m + exponent) for exponent in exponents(m))
        value = reduce(layout.add, parts, layout.truncate(value, whole))
    return value


def reduction(kind: type[Layout], m: int, *, by_products: bool) -> str:
    layout, name = kind(), kind.element
    value = layout.load("a", 2 * m - 1)
    shorter = (folded if by_products else shifted_down)(layout, value, m)
    layout.store("r", reduced(layout, shorter, m), m)
    return layout.body.function(f"{name}_polynomial_mod({FIELD}, {name} r, const {name}_product a)")


def reductions(kind: type[Layout], m: int) -> str:
    by_shifts = reduction(kind, m, by_products=False)
    if not folds(m):
        return by_shifts
    by_products = reduction(kind, m, by_products=True)
    return (
        f"#ifdef FOLD_{kind.vector.upper()}S_BY_PRODUCTS\n{by_products}#else\n{by_shifts}#endif\n"
    )


def square_by_halves(m: int) -> str:
    """A square is even(z²) + z·odd(z²), with `a` and 0 to begin with. Reducing those two shifts
    half as many words as reducing the square does, and their bits are interleaved last.
    """
    layout = Sliced()
    halves, room = [layout.load("a", m), Polynomial([], 0)], [(m + 1) // 2, m // 2]

    def bits() -> int:
        return max(2 * halves[0].bits - 1, 2 * halves[1].bits)

    # An excess of a few bits is cheaper to reduce once, after the interleaving.
    while bits() > min(m + 32, 64 * layout.limb_count(m)):
        parity = int(bits() % 2 == 0)
        excess = layout.shift(halves[parity], -room[parity])
        halves[parity] = layout.truncate(halves[parity], room[parity])
        for exponent in exponents(m):
            power, target = divmod(exponent + 1 - parity, 2)
            halves[target] = layout.add(halves[target], layout.shift(excess, power))
    layout.store("r", reduced(layout, layout.interleave(halves[0], halves[1], bits()), m), m)
    body = layout.body.function(f"lanes_square_by_halves({FIELD}, lanes r, const lanes a)")
    unless = " && LANES > 2" if folds(m) else ""  # two lanes are quicker to fold by products
    return f"#if defined(slice_interleave){unless}\n#define SQUARES_BY_HALVES\n{body}#endif\n"


def square_of_bit_slices(m: int) -> str:
    """Register i holds the coefficient of z^i in many elements; see field/bit_slices.h."""
    sums = [{place // 2} if place % 2 == 0 else set() for place in range(2 * m - 1)]
    for place in reversed(range(m, 2 * m - 1)):
        for exponent in exponents(m):
            sums[place - m + exponent] ^= sums[place]
    lines = (f"    r[{j}] = {' ^ '.join(f'a[{i}]' for i in sorted(sums[j]))};\n" for j in range(m))
    signature = "NOINLINE void bit_slices_square(slice *restrict r, const slice *restrict a)"
    return f"{signature} {{\n{''.join(lines)}}}\n"


def functions(kind: type[Layout], m: int) -> list[str]:
    product, square = kind(), kind()
    wide, name = 2 * m - 1, kind.element
    product.store("r", product.product(m), wide)
    square.store("r", square.square(m), wide)
    by_words = product.body.function(
        f"{name}_polynomial_mul({FIELD}, {name}_product r, const {name} a, const {name} b)"
    )
    return [
        f"#ifndef PRODUCTS_BY_COMB\n{by_words}#endif\n",
        square.body.function(f"{name}_polynomial_sqr({FIELD}, {name}_product r, const {name} a)"),
        reductions(kind, m),
    ]


def header(m: int) -> str:
    notice = f"/* GF(2^{m}), written by generate/binary_field.py. */\n"
    squares = square_by_halves(m), square_of_bit_slices(m)
    return "\n".join([notice, *functions(Packed, m), *functions(Sliced, m), *squares])


if __name__ == "__main__":
    Path(sys.argv[2]).write_text(header(int(sys.argv[1])), encoding="ascii")
