"""One method in a comparison: checking it, counting its operations, and timing it."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from random import Random
from typing import Any

from koblitz_lab._checks import brief
from koblitz_lab._curves.curve import Curve
from koblitz_lab._curves.point import Point
from koblitz_lab._methods.registry import resolve_method
from koblitz_lab._methods.tables import precompute
from koblitz_lab._native.counting import counting
from koblitz_lab._native.timing import Timer, sums_timer
from koblitz_lab.analysis.chains import density
from koblitz_lab.bench.rounds import python_timer
from koblitz_lab.recoding.expansion import Expansion
from koblitz_lab.recoding.recoder import Recoder
from koblitz_lab.recoding.registry import RecoderLike, setting_for
from koblitz_lab.recoding.terms import parts

COUNTERS = ("point_additions", "doublings", "M", "S", "I")

Scalars = tuple[int, ...]  # one for each point


@dataclass(frozen=True, eq=False)
class Contestant:
    """A method with its options, at work on one point or, for double products, two."""

    method: RecoderLike
    options: Mapping[str, Any]
    points: tuple[Point, ...]
    fixed_base: bool

    def __post_init__(self) -> None:
        self._resolved.check(self.curve, len(self.points))
        if self.fixed_base:
            self._multiply  # noqa: B018 (a method without a table is refused before any work)

    def __reduce__(self) -> tuple[Any, ...]:
        return Contestant, (self.method, self.options, self.points, self.fixed_base)

    @property
    def curve(self) -> Curve:
        return self.points[0].curve

    @property
    def label(self) -> str:
        name = self._recoder.name if callable(self.method) and self._recoder else self.method
        given = ", ".join(f"{option}={value}" for option, value in self.options.items())
        return f"{name} ({given})" if given else str(name)

    def draw(self, random: Random, count: int) -> list[Scalars]:
        bound = self.curve._sampling_bound
        return [tuple(random.randrange(bound) for _ in self.points) for _ in range(count)]

    def failure(self, trials: Sequence[Scalars]) -> str | None:
        """What went wrong at the first scalars that did not give the right point."""
        for scalars in trials:
            try:
                right = sum(k * point for k, point in zip(scalars, self.points, strict=True))
                reason = None if self._multiply(scalars) == right else "the product is wrong"
            except Exception as error:  # the user's own code may raise anything
                reason = f"{type(error).__name__}: {error}"
            if reason:
                return f"For k = {', '.join(map(brief, scalars))}, {reason}"
        return None

    def count(self, random: Random, count: int) -> list[tuple[int, ...]] | str:
        """For each random scalar its weight and the COUNTERS; or else the first failure."""
        trials, rows = self.draw(random, count), []
        if failure := self.failure(trials):
            return failure
        for scalars in trials:
            with counting() as cost:
                self._multiply(scalars)
            weight = sum(expansion.weight for expansion in self._expansions(scalars))
            rows.append((weight, *(getattr(cost, counter) for counter in COUNTERS)))
        return rows

    def exact_density(self) -> Fraction | None:
        if self._recoder is None:
            return None
        setting = setting_for(self.curve)
        options = {k: v for k, v in self.options.items() if k not in ("coordinates", "evaluation")}
        try:
            exact = Fraction(density(self.method, mu=setting.mu, **options))
        except (TypeError, ValueError):  # it is no finite-state machine, or too large a one
            return None
        return exact * (1 if self._is_joint else len(self.points))

    def stored_points(self, trials: Sequence[Scalars]) -> int | None:
        """The size of the method's table, or else the points, up to sign, that the trials add."""
        if isinstance(self.method, str) and not self._is_joint:
            with suppress(ValueError):
                tables = (precompute(p, method=self.method, **self.options) for p in self.points)
                return sum(table.points for table in tables)
        if self._recoder is None:
            return None
        needed = {
            (index, frozenset([parts(digit), tuple(-part for part in parts(digit))]), exponents[1:])
            for scalars in trials
            for index, expansion in enumerate(self._expansions(scalars))
            for digit, exponents in expansion.terms
        }
        return len(needed)

    def timer(self, trials: Sequence[Scalars]) -> tuple[Timer, str]:
        """A timer for one product, and whether it runs inside "C" or from "Python"."""
        products = getattr(self._resolved, "products", None)
        sums: list[Any] = (
            [products(scalars, self.points) for scalars in trials] if products else [None]
        )
        if not all(sums):
            return python_timer(lambda: list(map(self._multiply, trials)), len(trials)), "Python"
        if self.fixed_base:
            first = sums[0][0]
            table = first.table or first.scheme.table(first.point)
            sums = [[product._replace(table=table)] for (product,) in sums]
        return sums_timer(sums), "C"

    @cached_property
    def _resolved(self) -> Any:
        return resolve_method(self.method, self.options)

    @property
    def _recoder(self) -> Recoder | None:
        recoder = getattr(self._resolved, "recoder", None)
        return recoder if isinstance(recoder, Recoder) else None

    @property
    def _is_joint(self) -> bool:
        return len(self.points) == 2 and self._recoder is not None and 2 in self._recoder.scalars

    @cached_property
    def _multiply(self) -> Callable[[Scalars], Point]:
        if self.fixed_base:
            table = precompute(self.points[0], method=self.method, **self.options)  # type: ignore[arg-type]
            return lambda scalars: table.multiply(*scalars)
        if len(self.points) == 1:
            return lambda scalars: self._resolved.multiply(*scalars, *self.points)
        p, q = self.points
        return lambda scalars: self._resolved.multiply_add(scalars[0], p, scalars[1], q)

    def _expansions(self, scalars: Scalars) -> list[Expansion]:
        if self._recoder is None:
            return []
        setting = setting_for(self.curve)
        return [
            self._recoder.recode(k, setting) for k in ([scalars] if self._is_joint else scalars)
        ]
