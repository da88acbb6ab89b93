"""One method in a comparison: checking it, and counting its operations."""

from collections import Counter
from collections.abc import Iterable, Sequence
from fractions import Fraction
from hashlib import sha256
from itertools import cycle, islice, product
from random import Random
from typing import Any, NamedTuple

from koblitz_lab._analysis.chains import density
from koblitz_lab._checks import brief
from koblitz_lab._curves.group import Curve, Point
from koblitz_lab._methods.batches import multiply_many
from koblitz_lab._methods.interface import Method, Points, Scalars, Usage
from koblitz_lab._methods.registry import plan_for
from koblitz_lab._native.counting import COUNTERS, Cost
from koblitz_lab._recoding.registry import setting_for

_MOST_PAIRED = 16  # scalars in a sum that is tried on every pair of corners


class Inputs(NamedTuple):
    """The points of a comparison. Of over two, each is a known multiple of one `base`, so that a
    single product checks their sum.
    """

    points: Points
    base: Point | None = None
    factors: Sequence[int] = ()

    @classmethod
    def drawn(cls, curve: Curve, size: int, seed: int) -> "Inputs":
        if size <= 2:
            return cls(tuple(curve.random_point(seed + i) for i in range(size)))
        random = Random(f"factors {seed}")
        factors = [random.randrange(1, max(curve.sampling_bound, 2)) for _ in range(size)]
        return _multiples(curve.random_point(seed), factors)

    def total(self, scalars: Scalars) -> Point:
        if self.base:
            return self.base * sum(k * f for k, f in zip(scalars, self.factors, strict=True))
        products = (point * k for k, point in zip(scalars, self.points, strict=True))
        return sum(products, self.points[0].curve.infinity)

    def __reduce__(self) -> tuple[Any, ...]:
        return (_multiples, (self.base, self.factors)) if self.base else (Inputs, (self.points,))


def _multiples(base: Point, factors: Sequence[int]) -> Inputs:
    base.surely_in_subgroup()  # which a pickle does not remember
    return Inputs(tuple(multiply_many(factors, base)), base, factors)


class Tally(NamedTuple):
    """For each scalar: its weight, and the COUNTERS of the whole and of the tables."""

    weights: list[int]
    counts: list[list[int]]
    table_counts: list[list[int]]
    traces: set[bytes]


class Contestant:
    """A method at work on the points of a comparison. It is planned once in each process."""

    def __init__(
        self,
        method: Method,
        inputs: Inputs,
        fixed_base: bool,
        bits: int | None = None,
        usage: Usage | None = None,
    ) -> None:
        self.method, self.fixed_base, self.bits = method, fixed_base, bits
        self.points, self.curve = inputs.points, inputs.points[0].curve
        self._inputs, self._usage = inputs, usage
        self.plan = plan_for(method, self.points)
        if usage or self.plan.knows_its_digits:
            self.settle(usage or Usage())

    def __reduce__(self) -> tuple[Any, ...]:
        return Contestant, (self.method, self._inputs, self.fixed_base, self.bits, self._usage)

    def settle(self, usage: Usage) -> None:
        """Give every product one table, for all that the sample uses."""
        self._usage, self.plan = usage, self.plan.using(usage)
        if self.fixed_base:
            self.plan = self.plan.keeping(self.points)

    def draw(self, random: Random, count: int) -> list[Scalars]:
        span = (1 << self.bits - 1, 1 << self.bits) if self.bits else (0, self.curve.sampling_bound)
        return [tuple(random.randrange(*span) for _ in self.points) for _ in range(count)]

    def corners(self, *, of_any_length: bool = False) -> dict[str, int]:
        """By name, the scalars at which methods go wrong."""
        if self.bits and not of_any_length:
            top = self.bits - 1
            return {f"2^{top}": 1 << top, f"2^{self.bits} − 1": (2 << top) - 1}
        n = self.curve.sampling_bound
        return {"0": 0, "1": 1, "2": 2, "3": 3, "n − 1": n - 1, "n": n}

    def failure_at(self, corners: Iterable[int]) -> str | None:
        size, each = len(self.points), tuple(corners)
        pairs = product(each, repeat=min(size, 2)) if size <= _MOST_PAIRED else [*zip(each), each]
        return self.failure([tuple(islice(cycle(ks), size)) for ks in pairs])

    def failure(self, trials: Sequence[Scalars]) -> str | None:
        """What went wrong at the first scalars that did not give the right point."""
        for scalars in trials:
            try:
                self._check(scalars, self.plan.multiply(scalars, self.points))
            except Exception as error:  # the user's own code may raise anything
                return _blame(scalars, error)
        return None

    def survey(self, random: Random, count: int) -> Usage | str:
        """What so many random scalars need; or else the first failure."""
        trials = self.draw(random, count)
        try:
            return self.plan.survey(trials)
        except Exception as error:
            return self.failure(trials) or f"{type(error).__name__}: {error}"

    def count(self, random: Random, count: int) -> Tally | str:
        """The counts for so many random scalars; or else the first failure."""
        tally = Tally([], [], [], set())
        for scalars in self.draw(random, count):
            try:
                point, cost, tables, weight = self.plan.count(scalars, self.points)
                self._check(scalars, point)
            except Exception as error:
                return _blame(scalars, error)
            tally.weights.append(weight)
            tally.counts.append([getattr(cost, counter) for counter in COUNTERS])
            if tables:
                tally.table_counts.append([getattr(tables, counter) for counter in COUNTERS])
            if len(tally.traces) < 2:
                tally.traces.add(_sequence(cost))
        return tally

    def unlike(self, usual: bytes, trials: Sequence[Scalars]) -> list[Scalars]:
        """Those that give another sequence of operations."""
        return [ks for ks in trials if _sequence(self.plan.count(ks, self.points).cost) != usual]

    def exact_density(self) -> Fraction | None:
        if (recoder := self.method.plain_recoder) is None:
            return None
        mu, dealt = setting_for(self.curve).mu, Counter(recoder.dealt(len(self.points)))
        try:
            return sum((n * Fraction(density(r, mu=mu)) for r, n in dealt.items()), Fraction())
        except (TypeError, ValueError):  # it is no finite-state machine, or too large a one
            return None

    def _check(self, scalars: Scalars, product: Point) -> None:
        if product != self._inputs.total(scalars):
            raise _Wrong


def first_failure(chunks: Iterable[Any]) -> str | None:
    """A chunk of the sample that failed is the words for why."""
    return next((chunk for chunk in chunks if isinstance(chunk, str)), None)


def _sequence(cost: Cost) -> bytes:
    return sha256(f"{cost.trace} {cost.field_trace}".encode()).digest()


class _Wrong(Exception):
    pass


def _blame(scalars: Scalars, error: Exception) -> str:
    wrong = isinstance(error, _Wrong)
    reason = "the product is wrong" if wrong else f"{type(error).__name__}: {error}"
    return f"For k = {', '.join(map(brief, scalars[:8]))}{', …' * (len(scalars) > 8)}, {reason}"
