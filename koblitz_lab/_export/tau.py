"""The constants of τ-adic recoding: what reduces a scalar, and what tells which divisor will do."""

from itertools import count, product
from math import ceil, sqrt
from typing import Any, NamedTuple

from koblitz_lab._algebra.ring import ZTau
from koblitz_lab._algebra.tau_digits import window_digits, window_terms
from koblitz_lab._export.text import braced, hex_words, integer_type, render, word_count

_FRACTION_WORDS = 2


class _Divisor(NamedTuple):
    period: str
    reciprocals: str
    signs: str
    matrix: str


def tau_source(curve: Any, width: int, *, only_in_subgroup: bool) -> str:
    """The reduction is the core's, bit for bit, so that even a tie is rounded as it is there."""
    scalar_words = curve.modulus(in_subgroup=True).scalar_bytes // 4
    digits = window_digits(width, curve.mu)
    largest = _largest_norm(curve, only_in_subgroup) + max(digit.norm() for digit in digits)
    words = word_count(largest.bit_length() // 2 + 4)
    sizes = scalar_words, words
    halves = [half for digit in digits for half in (digit.a, digit.b)]
    sums = _power_sums(curve.field.modulus)
    is_usual = curve.sampling_bound == curve.delta.norm()
    return render(
        "tau",
        mu=curve.mu,
        scalar_words=scalar_words,
        words=words,
        divisors={
            name: _divisor(curve.annihilator(in_subgroup=inside), *sizes)
            for name, inside in (("delta", True), ("whole_group", False))
        },
        width=width,
        root=next(t for t in count(0, 2) if (t * t - curve.mu * t + 2) % 2**width == 0),
        digits=[braced([digit.a, digit.b]) for digit in digits],
        digit_type=integer_type([-1, *halves]),
        traces=hex_words(sum(s % 2 << k for k, s in enumerate(sums)), word_count(len(sums))),
        twos=hex_words(sum(s // 2 << i for i, s in enumerate(sums[::2])), word_count(curve.m)),
        m=curve.m,
        order=None if is_usual else curve.sampling_bound,
    )


def longest_expansion(curve: Any, width: int, *, only_in_subgroup: bool) -> int:
    """A bound on the places that a remainder's digits take.

    After n steps from z, and outside a window, what is left is within |z|/√2ⁿ + `reach` of zero.
    So it is soon one of a few small elements, and their expansions can all be tried.
    """
    digits = window_digits(width, curve.mu)
    reach = sqrt(max(digit.norm() for digit in digits)) / (sqrt(2**width) - 1)
    norm, span = (1 + reach) ** 2, ceil(2 * (1 + reach))
    small = (ZTau(a, b, curve.mu) for a, b in product(range(-span, span + 1), repeat=2))
    rest = max(window_terms(z, width)[-1][0] + 1 for z in small if 0 < z.norm() <= norm + 0.01)
    return _largest_norm(curve, only_in_subgroup).bit_length() + width - 1 + rest


def _largest_norm(curve: Any, only_in_subgroup: bool) -> int:
    return int(curve.annihilator(in_subgroup=only_in_subgroup).norm())


def _divisor(element: ZTau, scalar_words: int, words: int) -> _Divisor:
    conjugate, norm = element.conjugate(), element.norm()
    shift = 32 * (scalar_words + _FRACTION_WORDS)
    inverse = [(half << shift) // norm for half in (conjugate.a, conjugate.b)]
    columns = -element, -element * ZTau(0, 1, element.mu)
    return _Divisor(
        hex_words(norm, scalar_words),
        braced(hex_words(abs(half), scalar_words + _FRACTION_WORDS + 1) for half in inverse),
        braced("0xffffffff" if half < 0 else 0 for half in inverse),
        braced(braced(hex_words(half, words) for half in (z.a, z.b)) for z in columns),
    )


def _power_sums(modulus: tuple[int, ...]) -> list[int]:
    """Modulo 4, of the roots of the field's polynomial over the integers, by Newton's identities.

    Modulo 2 they are the traces of 1, z, z² and so on, up to z^(2m − 2).
    """
    m, *tail = modulus
    sums = [m % 4]
    for k in range(1, 2 * m - 1):
        terms = (sums[k - j] if j < k else k for j in (m - e for e in tail) if j <= k)
        sums.append(-sum(terms) % 4)
    return sums
