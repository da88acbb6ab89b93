"""The terms of an expansion, and their sum."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache, partial
from itertools import compress, groupby, repeat
from math import gcd
from operator import lshift, mul, sub
from typing import Any, NamedTuple

from koblitz_lab._algebra.bases import Digit, Number, form, parts
from koblitz_lab._algebra.ring import Quadratic, ZTau
from koblitz_lab._checks import integer, listed, shown
from koblitz_lab._stored import stored

__all__ = ["Digit", "Number", "parts"]  # passed on, besides all that is defined here

MAX_DIGIT = 2**17
MAX_DIGITS = 2**18
MAX_JOINT_SCALARS = 256

_TERMS_AT_ONCE = 256
_KEPT_POWERS = 1024


@stored
class Term(NamedTuple):
    """digit · Π baseᵢ^exponentsᵢ."""

    digit: Digit
    exponents: tuple[int, ...]

    def __repr__(self) -> str:
        return f"Term(digit={shown(self.digit)}, exponents={self.exponents})"


@stored
@dataclass(frozen=True)
class Quotient:
    """An element of Z[τ] over a power of two, in lowest terms."""

    numerator: ZTau
    denominator: int

    def __str__(self) -> str:
        return f"({self.numerator})/{shown(self.denominator)}"


def as_terms(pairs: Iterable[tuple[Digit, tuple[int, ...]]]) -> Iterable[Term]:
    """Quicker than calling Term for each."""
    return map(tuple.__new__, repeat(Term), pairs)


def number(value: Any, name: str) -> Number:
    return value if isinstance(value, ZTau) else integer(value, name)


def checked_base(value: Any) -> Any:
    base = value if isinstance(value, Fraction) and form(value) else multiplier(value, "a base")
    if base in (0, 1, -1):
        raise ValueError(f"a base must not be 0, 1 or -1, got {base}")
    return base


def ratio(value: Any) -> tuple[Any, int]:
    """The numerator and the denominator of a base or a sum."""
    return getattr(value, "numerator", value), getattr(value, "denominator", 1)


def multiplier(value: Any, name: str) -> Any:
    """A base or a digit's part: a number, or whatever stands for an endomorphism."""
    return value if isinstance(value, Quadratic) else number(value, name)


def plain(z: Number) -> Number:
    """An int, if it is one."""
    a, b, _ = form(z)
    return z if b else a


def checked_digits(digits: Any) -> tuple[Digit, ...]:
    """A digit set, without 0."""
    checked: list[Digit] = [
        tuple(map(_small, listed(digit, "a joint digit", MAX_JOINT_SCALARS)))
        if isinstance(digit, Iterable) and not isinstance(digit, str)
        else _small(digit)
        for digit in listed(digits, "the digits", MAX_DIGITS)
    ]
    nonzero = tuple(digit for digit in checked if any(parts(digit)))
    if not nonzero:
        raise ValueError("the digits cannot represent every integer: none of them is nonzero")
    sizes = {len(d) if isinstance(d, tuple) else 0 for d in nonzero}
    if len(sizes) > 1 or 1 in sizes:
        raise ValueError("the digits must all be single, or all be pairs, or all triples and so on")
    return nonzero


def _small(value: Any) -> Any:
    digit = multiplier(value, "a digit")
    if (digit * digit if isinstance(digit, int) else digit.norm()) > MAX_DIGIT**2:
        raise ValueError(f"the digits are too large: the limit on their size is {MAX_DIGIT:,}")
    return digit


def total(bases: Sequence[Any], digits: Sequence[Any], places: Sequence[Sequence[int]]) -> Any:
    """The sum of terms that are in order, given each base's exponents. The last counts most."""
    if digits and any(ratio(base)[1] > 1 for base in bases):
        return _total_with_halves(bases, digits, places)
    *inner, outer = places
    if inner:
        rows = [list(row) for _, row in groupby(range(len(digits)), outer.__getitem__)]
        outer, spans = [outer[row[0]] for row in rows], [slice(r[0], r[-1] + 1) for r in rows]
        digits = [total(bases[:-1], digits[s], [column[s] for column in inner]) for s in spans]
    return _polynomial(bases[-1], digits, outer, 0)


def _total_with_halves(
    bases: Sequence[Any], digits: Sequence[Any], places: Sequence[Sequence[int]]
) -> Any:
    """With all terms over one power of two, the numerator is a sum with the base 2 for ½."""
    halves = [ratio(base)[1] > 1 for base in bases]
    halvings = list(map(sum, zip(*compress(places, halves), strict=True)))
    whole, top = [not half for half in halves], max(halvings)
    columns = [*compress(places, whole), [top - h for h in halvings]]
    order = sorted(range(len(digits)), key=lambda i: [column[i] for column in columns[::-1]])
    digits, *ordered = ([row[i] for i in order] for row in (digits, *columns))
    numerator: Any = plain(total([*compress(bases, whole), 2], digits, ordered))
    a, b, _ = form(numerator)
    common = gcd(a, b, 1 << top)
    numerator, denominator = numerator // common, (1 << top) // common
    if denominator == 1:
        return numerator
    return Quotient(numerator, denominator) if b else Fraction(numerator, denominator)


def _polynomial(base: Any, values: Sequence[Any], places: Sequence[int], low: int) -> Any:
    """Σ value · base^(place − low). Halving the terms keeps a long sum from being quadratic."""
    if len(values) > _TERMS_AT_ONCE:
        middle = len(values) // 2
        lower = _polynomial(base, values[:middle], places[:middle], low)
        upper = _polynomial(base, values[middle:], places[middle:], places[middle])
        return lower + _polynomial(base, [upper], [places[middle]], low)
    shifts = map(sub, places, repeat(low)) if low else places
    if base == 2 and set(map(type, values)) == {int}:
        return sum(map(lshift, values, shifts))
    return sum(map(mul, values, map(partial(_power, base), shifts)))


def _power(base: Any, exponent: int) -> Any:
    return _kept_power(base, exponent) if exponent < _KEPT_POWERS else base**exponent


_kept_power = lru_cache(4 * _KEPT_POWERS, typed=True)(pow)
