"""Algorithms 1 to 3 as the paper prints them, with the doubtful places left open."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import xor

from koblitz_lab._algebra.ring import ZTau

_WORD = 2**64 - 1
_REGISTER = 2**128 - 1

LINE_15_CANDIDATES = [f"{name}{i}" for name in "cm" for i in range(13)]
SHIFT_AMOUNTS = (1, 3, 5, 7, 27, 37, 57, 59)


def carryless_product(a: int, b: int) -> int:
    return reduce(xor, (a << i for i in range(b.bit_length()) if b >> i & 1), 0)


@dataclass
class Multiplication:
    """Algorithm 1, on 128-bit registers. Line 15 adds the register named by `line_15`."""

    line_15: str
    additions: int = 0

    def __call__(self, a: int, b: int) -> int:
        add = self._add
        c = [(a >> 64 * i & _WORD) << 64 | b >> 64 * i & _WORD for i in range(5)]
        for i, j in ((0, 1), (0, 2), (2, 4), (3, 4), (3, 6), (1, 7), (5, 8), (2, 11)):
            c.append(add(c[i], c[j]))
        m = [carryless_product(register >> 64, register & _WORD) for register in c]
        c[0], c[8] = m[0], m[4]
        c[1] = add(c[0], m[1])
        c[2], c[1] = add(c[1], m[6], m[2]), add(c[1], m[5])
        c[7] = add(c[8], m[3])
        c[6], c[7] = add(c[7], m[7], m[2]), add(c[7], m[8])
        c[5] = add(m[11], m[12])
        c[3] = add(c[5], m[9])
        c[3] = add(c[3], c[0], {"c": c, "m": m}[self.line_15[0]][int(self.line_15[1:])])
        c[4] = add(c[1], c[7], m[9], m[10], m[12])
        c[5] = add(c[5], c[2], c[8], m[10])
        odd = _join(c[1:8:2]) << 64
        return _join([add(c[2 * i], odd >> 128 * i & _REGISTER) for i in range(5)])

    def _add(self, *registers: int) -> int:
        self.additions += len(registers) - 1
        return reduce(xor, registers)


def reduction(value: int, goes_left: Mapping[int, bool]) -> int:
    """Algorithm 2. `goes_left` gives the direction of the 64-bit shifts, by their amount."""

    def shift(register: int, n: int) -> int:
        lanes = register & _WORD, register >> 64
        low, high = (lane << n & _WORD if goes_left[n] else lane >> n for lane in lanes)
        return high << 64 | low

    def align(high: int, low: int, n: int) -> int:
        return (high << 128 | low) >> n & _REGISTER

    c0, c1, c2, c3, c4 = (value >> 128 * i & _REGISTER for i in range(5))
    t2, t0, t1 = c2, align(c3, c2, 64), align(c4, c3, 64)
    c4, c3, c2 = shift(c4, 27), shift(c3, 27) ^ shift(t1, 37), shift(c2, 27) ^ shift(t0, 37)
    for top, factor, carry in ((1, 7, 57), (3, 5, 59)):  # lines 4 to 6, then 7 to 9
        c4 ^= shift(align(c4, c3, 120), top)
        c3 ^= shift(c3, factor) ^ shift(align(c3, c2, 64), carry)
        c2 ^= shift(c2, factor) ^ shift(c2 << 64 & _REGISTER, carry)
    c0, c1, c2 = c0 ^ c2, c1 ^ c3, t2 ^ c4
    t0 = shift(c4, 27)
    t1 = t0 ^ shift(t0, 5)
    return _join([c0 ^ t1 ^ shift(t1, 7), c1, c2 & 0x7FFFFFF])


def interleaving(
    digits: Sequence[tuple[int, ZTau]], tau: ZTau, m: int, s: int, *, row_11: int, own_sign: bool
) -> ZTau:
    """Algorithm 3 on P = 1 in Z[τ], for digits given as a sign and an α.

    Line 11 adds from table row `row_11`. Line 19 tests the sign of the digit that it adds if
    `own_sign`, and otherwise that of u_i.
    """
    d = m // s
    rows = [tau ** (j * d) for j in range(s)]
    u = [*digits, *[(0, 0 * tau)] * m]
    total = 0 * tau
    for i in range(len(digits) - 1, s * d - 1, -1):
        total = total * tau + u[i][0] * u[i][1] * rows[row_11]
    for i in range(d - 1, -1, -1):
        total *= tau
        for j, (sign, alpha) in enumerate(u[i : s * d : d]):
            if sign:
                positive = (sign if own_sign else u[i][0]) > 0
                total += alpha * rows[j] * (1 if positive else -1)
    return total


def _join(registers: Sequence[int]) -> int:
    return sum(register << 128 * i for i, register in enumerate(registers))
