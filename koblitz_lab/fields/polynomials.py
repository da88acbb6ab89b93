"""Polynomials over GF(2), held in integers, for choosing a field's polynomial."""

from collections.abc import Iterator
from functools import cache

Tail = tuple[int, ...]  # the exponents below the leading one, descending


@cache
def lowest_irreducible(m: int) -> Tail:
    """The tail of the lowest irreducible trinomial of degree m, or else pentanomial."""
    return next(tail for tail in _tails(m) if _is_irreducible(m, tail))


def _tails(m: int) -> Iterator[Tail]:
    # A trinomial and its reverse are irreducible together.
    yield from ((k, 0) for k in range(1, m // 2 + 1))
    yield from ((k, j, i, 0) for k in range(3, m) for j in range(2, k) for i in range(1, j))


def _is_irreducible(m: int, tail: Tail) -> bool:
    """Ben-Or's test: z^(2^d) − z is the product of the irreducibles whose degree divides d."""
    polynomial = 1 << m | sum(1 << t for t in tail)
    power = z = 0b10
    for _ in range(m // 2):
        power = _remainder(int(f"{power:b}", 4), polynomial)
        if _gcd(polynomial, power ^ z) != 1:
            return False
    return True


def _remainder(a: int, b: int) -> int:
    while (excess := a.bit_length() - b.bit_length()) >= 0:
        a ^= b << excess
    return a


def _gcd(a: int, b: int) -> int:
    while b:
        a, b = b, _remainder(a, b)
    return a
