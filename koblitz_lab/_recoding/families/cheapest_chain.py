"""The chain in the bases 2 and 3 that costs least under the formulas that will run."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from numbers import Real
from typing import Any

from koblitz_lab._checks import brief, integer_in, shown
from koblitz_lab._curves.group import Curve
from koblitz_lab._curves.named import curve as named_curve
from koblitz_lab._native.counting import counting, uncounted
from koblitz_lab._native.recoders import ChainCosts
from koblitz_lab._native.schemes import Products
from koblitz_lab._plans.layout import Columns
from koblitz_lab._plans.planner import Recipe, products_of
from koblitz_lab._plugins import settle
from koblitz_lab._recoding.expansion import Expansion
from koblitz_lab._recoding.recoder import Recoder, Setting
from koblitz_lab._recoding.terms import checked_digits

_LARGEST_DIGIT = 255
_MOST_STATES = 2**25  # of the search, which takes six bytes for each
_MOST_MOVES = 2**33

_Step = tuple[int, int]  # a base to multiply by, and then a digit to add


@dataclass(frozen=True)
class CheapestChain(Recoder):
    """Terms d·2^a·3^b, each power dividing the next, at the least cost in field products.

    `digits` are positive integers up to 255; their negatives and ±1 serve too. `S` and `I` are what
    a squaring and an inversion cost, in M. The costs of the steps are those of the coordinates or
    formulas and the table that the product has; with no curve, those of Ed25519.
    """

    name = "cheapest-chain"
    reduces, weighs_the_product = False, True
    evaluation, evaluations = "chain", ("chain",)

    digits: tuple[int, ...] = (1,)
    S: float = 0.8
    I: float = 100

    def __post_init__(self) -> None:
        sizes = (
            integer_in(d, "a digit", -_LARGEST_DIGIT, _LARGEST_DIGIT)
            for d in checked_digits(self.digits)
        )
        settle(self, digits=tuple(sorted({1, *map(abs, sizes)})))
        for name, weight in ("S", self.S), ("I", self.I):
            if not isinstance(weight, Real):
                raise TypeError(f"{name} must be a number, got {type(weight).__name__}")
            if not 0 <= weight <= 1e9:
                raise ValueError(f"{name} must be from 0 to 10^9, got {shown(weight)}")
        settle(self, S=float(self.S), I=float(self.I))

    def digit_set(self, setting: Setting) -> Sequence[int]:
        return self.digits

    def recode(self, k: Any, setting: Setting) -> Expansion:
        if type(k) is not int:
            raise TypeError(f"{self.name} recodes integers, not elements of Z[τ]")
        curve = setting.curve or named_curve("Ed25519")
        if k.bit_length() > self._most_bits and setting.curve:
            k = k % period if (period := curve.known_period(in_subgroup=False)) else k
        if k.bit_length() > self._most_bits:
            raise ValueError(
                f"the limit for {self.name} with these digits is {self._most_bits} bits,"
                f" got {brief(k)}"
            )
        costs = curve.cached(_measured, self, setting.recipe or Recipe())
        terms = [(digit, (a, b)) for digit, a, b in costs.cheapest_chain(k)]
        return Expansion._trusted((2, 3), terms)._labelled(self.name, None)

    def expand(self, k: int) -> Expansion:
        return self.recode(k, Setting())

    @property
    def _most_bits(self) -> int:
        states = min(_MOST_STATES, _MOST_MOVES // (2 * len(self.digits) + 1))
        return math.isqrt(3 * states // (4 * max(self.digits) + 4))


def _measured(curve: Curve, recoder: CheapestChain, recipe: Recipe) -> ChainCosts:
    """From the counts of short chains, so that they are those of the code that will run.

    What precedes a step costs more if the step reads more. That share is counted with the step that
    reads, and taken off the one before, so it cancels along any chain.
    """
    entries = frozenset((digit, ()) for digit in recoder.digits)
    (station,) = recipe.for_terms(curve, (2, 3), "chain", entries, [0])
    xs = reversed(range(curve.field.order))
    points = [next((point for x in xs for point in curve.lift_x(x)), curve.infinity)]

    def cost(first: int, *steps: _Step) -> float:
        terms, twos, threes = [], 0, 0
        for base, digit in reversed(steps):
            terms += [(digit, (twos, threes))] * bool(digit)
            twos, threes = twos + (base == 2), threes + (base == 3)
        with uncounted(), counting() as counts:
            columns = Columns.of([*terms, (first, (twos, threes))], 2)
            Products(products_of(columns, [kept], points)).evaluate()
        return counts.M + recoder.S * counts.S + recoder.I * counts.I

    with uncounted():
        kept = station.keeping(points)
    lead = [(2, 0)] * 10 + [(2, 1)]  # so that no digit meets its equal
    readers: list[list[_Step]] = [[(2, 0)], [(3, 0)], []]
    offsets = [cost(1, *lead, *reader) if reader else 0 for reader in readers]
    digits = [0, *(sign * digit for digit in recoder.digits for sign in (1, -1))]
    ends = list(zip(readers, offsets, strict=True))
    return ChainCosts(
        digits,
        [cost(digit or 1, *reader) - offset for digit, (reader, offset) in product(digits, ends)],
        [
            # Where the order matters, the triplings between two additions come first.
            math.inf
            if (base, digit, reader) == (2, 0, [(3, 0)])
            else cost(1, *lead, (base, digit), *reader) - offset
            for base, digit, (reader, offset) in product((2, 3), digits, ends)
        ],
    )


RECODERS = [CheapestChain]
