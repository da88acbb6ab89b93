"""Recoders into the bases τ and τ − μ: those of Dimitrov et al. (2006), and sparser ones."""

import math
from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from numbers import Real
from typing import Any, ClassVar

from koblitz_lab._algebra.ring import ZTau
from koblitz_lab._algebra.tau_digits import native_window, pieces, two_dimensional_digits
from koblitz_lab._checks import integer_in
from koblitz_lab._native.kleinian import Expander, RawTerm
from koblitz_lab._plans.layout import Entry
from koblitz_lab._plugins import settle
from koblitz_lab._recoding.expansion import Expansion
from koblitz_lab._recoding.kleinian import (
    blocking_expander,
    checked_block_width,
    checked_max_b,
    kleinian_expansion,
)
from koblitz_lab._recoding.recoder import Setting, TauAdicRecoder, checked_width
from koblitz_lab._recoding.terms import Number

_MOST_BITS_SEARCHED = 2**14
_MOST_BLOCK_DIGITS = 60
_MOST_B_IN_A_WORD = 100
_MOST_BEAM = 4096
_MOST_WIDTH = 8

_expander = lru_cache(maxsize=32)(Expander)


class KleinianRecoder(TauAdicRecoder):
    """A recoder into terms digit · τ^a (τ − μ)^b, which runs in the core."""

    takes_digits = False
    bases: ClassVar[int] = 2
    evaluation: ClassVar[str] = "rows"  # Algorithm 1
    evaluations: ClassVar[tuple[str, ...]] = ("interleaved", "rows", "horner")
    most_bits: ClassVar[float] = _MOST_BITS_SEARCHED  # of the norm, where the work outgrows it

    max_b: int

    @abstractmethod
    def expander(self, mu: int, bits: int) -> Expander:
        """The recoder in the core, for a norm of so many bits."""

    def digits(self, mu: int) -> Sequence[Number]:
        """One of each pair ±d, starting with 1."""
        return (1,)

    def rows(self, bits: int) -> list[tuple[int, ...]]:
        """All the exponents of the bases after τ that norms of up to so many bits can need."""
        return [(b,) for b in range(self.max_b + 1)]

    def reach(self, setting: Setting) -> frozenset[Entry]:
        assert setting.curve
        rows = self.rows(setting.curve.field.order.bit_length())
        return frozenset((digit, row) for digit in self.digits(setting.mu) for row in rows)

    def expand(self, k: ZTau) -> Expansion:
        bits = k.norm().bit_length()
        if bits > self.most_bits:
            raise ValueError(
                f"the limit for {self.name} is a norm of {self.most_bits} bits, got {bits};"
                " with curve= the scalar is reduced first"
            )
        terms = self._terms(k, bits)
        return kleinian_expansion(terms, k.mu, digits=self.digits(k.mu), bases=self.bases)

    def _terms(self, k: ZTau, bits: int) -> list[RawTerm]:
        return self.expander(k.mu, bits).expand((k.a, k.b))

    def weights(self, scalars: Sequence[Any], setting: Setting) -> list[int]:
        if not (modulus := self.modulus(setting)):
            return super().weights(scalars, setting)
        quick = self.expander(setting.mu, modulus.period.bit_length()).weights(scalars, modulus)
        return quick + super().weights(scalars[len(quick) :], setting)


class _BlockRecoder(KleinianRecoder):
    """One that expands each block of unsigned digits apart, and so takes an element of any size."""

    most_bits = math.inf

    @abstractmethod
    def _width(self, bits: int) -> int:
        """The digits in a block, for a norm of so many bits."""

    def _terms(self, k: ZTau, bits: int) -> list[RawTerm]:
        expander = self.expander(k.mu, bits)
        return [
            (digit, a + start, b, c)
            for start, piece in pieces(k, 1, block=self._width(bits))
            for digit, a, b, c in expander.expand((piece.a, piece.b))
        ]


@dataclass(frozen=True)
class Greedy(KleinianRecoder):
    """Algorithm 2: take away the nearest term with b ≤ `max_b`, until nothing is left."""

    name = "greedy"

    max_b: int = 6

    def __post_init__(self) -> None:
        settle(self, max_b=checked_max_b(self.max_b, _MOST_BITS_SEARCHED))

    def expander(self, mu: int, bits: int) -> Expander:
        return _expander("greedy", mu, self.max_b, 1 << (bits - 1).bit_length())

    def rows(self, bits: int) -> list[tuple[int, ...]]:
        return super().rows(bits)[: bits + 2]


@dataclass(frozen=True)
class Blocking(_BlockRecoder):
    """Algorithm 4: each block of `w` unsigned digits becomes its entry in `block_table`."""

    name = "blocking"

    w: int = 10
    max_b: int = 6

    def __post_init__(self) -> None:
        settle(self, w=checked_block_width(self.w), max_b=checked_max_b(self.max_b))

    def expander(self, mu: int, bits: int) -> Expander:
        return blocking_expander(self.w, self.max_b, mu)

    def _width(self, bits: int) -> int:
        return self.w


@dataclass(frozen=True)
class ThreeBase(_BlockRecoder):
    """Theorem 4: terms in τ, τ − μ and τ² − μτ − 1, from blocks of ⌈(log₂ N)^`alpha`⌉ digits.

    `max_b` shortens the blocks until no exponent of τ − μ can exceed it.
    """

    name = "three-base"
    bases = 3
    evaluations = ("interleaved", "rows")

    alpha: float = 0.367
    max_b: int = 16

    def __post_init__(self) -> None:
        if not isinstance(self.alpha, Real):
            raise TypeError(f"alpha must be a real number, got {type(self.alpha).__name__}")
        if not 0 < self.alpha < 0.5:
            raise ValueError("alpha must lie between 0 and 1/2")
        settle(self, alpha=float(self.alpha), max_b=checked_max_b(self.max_b))

    def expander(self, mu: int, bits: int) -> Expander:
        return _expander("three_base", mu, native_window(1, mu), self._width(bits))

    def rows(self, bits: int) -> list[tuple[int, ...]]:
        bound = _largest_half(self._width(bits))
        exponents = range(bound.bit_length() + 1)
        return [(b, c) for c in exponents for b in exponents if 2 * 2**b * 3**c <= 3 * bound]

    def weights(self, scalars: Sequence[Any], setting: Setting) -> list[int]:
        """One by one, since the blocks depend on each remainder's norm."""
        return [self.recode(k, setting).weight for k in scalars]

    def _width(self, bits: int) -> int:
        width = max(1, min(math.ceil(bits**self.alpha), _MOST_BLOCK_DIGITS))
        while 2 * 2 ** (self.max_b + 1) <= 3 * _largest_half(width):
            width -= 1
        return int(width)


@lru_cache(maxsize=_MOST_BLOCK_DIGITS)
def _largest_half(width: int) -> int:
    """The most that |c| or |d| can be, for a block c + dτ of this many digits and either μ."""
    blocks = ([ZTau(0, 1, mu) ** i for i in range(width)] for mu in (1, -1))
    halves = [[getattr(z, half) for z in powers] for powers in blocks for half in "ab"]
    return max(sum(max(sign * n, 0) for n in half) for half in halves for sign in (1, -1))


@dataclass(frozen=True)
class DoubleBase(KleinianRecoder):
    """The sparsest expansion that a search finds, keeping `beam` candidates for each weight.

    Time grows in proportion to `beam`. A window of width `w` has 2^(w − 2) digits and their
    negatives, as many as wtnaf's; for w = 2 they are ±1.
    """

    name = "double-base"
    evaluation = "interleaved"

    max_b: int = 6
    beam: int = 32
    w: int = 2

    def __post_init__(self) -> None:
        settle(
            self,
            max_b=checked_max_b(self.max_b),
            beam=integer_in(self.beam, "the beam", 1, _MOST_BEAM),
            w=checked_width(self.w, most=_MOST_WIDTH),
        )

    def digits(self, mu: int) -> Sequence[Number]:
        return (1, *two_dimensional_digits(self.w, self.max_b, mu)[1:])

    def expander(self, mu: int, bits: int) -> Expander:
        digits = two_dimensional_digits(self.w, self.max_b, mu)
        halves = tuple(d.a for d in digits), tuple(d.b for d in digits)
        binary = native_window(1, mu)
        return _expander("double_base", mu, binary, *halves, len(digits), self.max_b, self.beam)


@dataclass(frozen=True)
class TableFree(KleinianRecoder):
    """From the low end, the term with b ≤ `max_b` that clears the most places. It has no table."""

    name = "table-free"
    evaluation = "interleaved"

    max_b: int = 6

    def __post_init__(self) -> None:
        settle(self, max_b=checked_max_b(self.max_b, _MOST_B_IN_A_WORD))

    def expander(self, mu: int, bits: int) -> Expander:
        return _expander("table_free", mu, self.max_b)


RECODERS = [Greedy, Blocking, ThreeBase, DoubleBase, TableFree]
