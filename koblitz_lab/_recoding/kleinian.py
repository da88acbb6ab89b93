"""Expansions in the bases τ and τ − μ, and the tables of minimal ones for short blocks."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import overload

from koblitz_lab._algebra.ring import ZTau, checked_mu, tau
from koblitz_lab._algebra.tau_digits import MAX_WIDTH, native_window
from koblitz_lab._checks import integer, integer_in
from koblitz_lab._native.kleinian import Expander, RawTerm
from koblitz_lab._recoding.expansion import Expansion
from koblitz_lab._recoding.terms import Number
from koblitz_lab._stored import stored

MAX_B = 16


@cache
def kleinian_bases(mu: int) -> tuple[ZTau, ZTau, ZTau]:
    """τ, τ − μ and τ² − μτ − 1. The last one is −3."""
    t = tau(mu)
    return t, t - mu, t * (t - mu) - 1


def kleinian_expansion(
    raw_terms: Iterable[RawTerm], mu: int, *, digits: Sequence[Number] = (1,), bases: int = 2
) -> Expansion:
    """The expansion for terms from the core, in the first two or three of those bases."""
    terms = [
        (digits[ref - 1] if ref > 0 else -digits[-ref - 1], tuple(exponents[:bases]))
        for ref, *exponents in raw_terms
    ]
    terms.sort(key=lambda term: term[1][::-1])
    return Expansion._trusted(kleinian_bases(mu)[:bases], terms)


def checked_block_width(w: object) -> int:
    return integer_in(w, "the block width w, whose table has 2^w entries,", 1, MAX_WIDTH)


def checked_max_b(max_b: object, limit: int = MAX_B) -> int:
    return integer_in(max_b, "max_b, the highest power of τ − μ,", 0, limit)


@lru_cache(maxsize=32)
def blocking_expander(w: int, max_b: int, mu: int) -> Expander:
    return Expander("blocking", mu, native_window(1, mu), w, max_b)


@stored
@dataclass(frozen=True, repr=False)
class BlockTable(Sequence[Expansion]):
    """Entry Σ dᵢ2^i is a minimal expansion of Σ dᵢτ^i, for digits 0 and 1."""

    w: int
    max_b: int
    mu: int

    def __len__(self) -> int:
        return 1 << self.w

    @overload
    def __getitem__(self, index: int) -> Expansion: ...

    @overload
    def __getitem__(self, index: slice) -> list[Expansion]: ...

    def __getitem__(self, index: int | slice) -> Expansion | list[Expansion]:
        try:
            chosen = range(len(self))[
                index if isinstance(index, slice) else integer(index, "a block")
            ]
        except IndexError:
            raise IndexError(f"the table has the blocks 0 to {len(self) - 1}") from None
        if isinstance(chosen, range):
            return [self[block] for block in chosen]
        terms = blocking_expander(self.w, self.max_b, self.mu).block(chosen)
        return kleinian_expansion(terms, self.mu)

    def __repr__(self) -> str:
        options = f"w={self.w}, max_b={self.max_b}, mu={self.mu}"
        return f"<minimal expansions of {len(self):,} blocks: {options}>"


def block_table(w: int = 10, max_b: int = 6, mu: int = 1) -> BlockTable:
    """The minimal expansion of each block of `w` unsigned τ-adic digits, indexed by its bits.

    Each is a shortest sum of terms ±τ^a (τ − μ)^b with a < w and b ≤ `max_b`, found by search.

    >>> entry = kl.block_table(w=7)[0b0100100]
    >>> entry.value == kl.ZTau(0, 1) ** 2 + kl.ZTau(0, 1) ** 5, entry.terms
    (True, (Term(digit=1, exponents=(2, 2)),))
    """
    return BlockTable(checked_block_width(w), checked_max_b(max_b), checked_mu(mu))
