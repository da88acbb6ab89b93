"""`compare`: methods side by side, the user's own among them."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import chain, product
from random import Random
from typing import Any, NamedTuple

import numpy as np

from koblitz_lab._checks import integer, integer_in, one_of
from koblitz_lab._curves.curve import Curve
from koblitz_lab._curves.named import checked_curve
from koblitz_lab._methods.registry import resolve_method
from koblitz_lab._native.backends import current_backend
from koblitz_lab.analysis.chunks import map_chunks
from koblitz_lab.analysis.contestant import COUNTERS, Contestant
from koblitz_lab.analysis.sampling import MAX_SAMPLES
from koblitz_lab.bench.rounds import best_of
from koblitz_lab.recoding.recoder import Recoder
from koblitz_lab.recoding.registry import RecoderLike
from koblitz_lab.report import Computed, Figure, Measured, Plot, Sampled, Series, Table, cpu_name
from koblitz_lab.report.display import Displayable

Entry = RecoderLike | tuple[RecoderLike, Mapping[str, Any]]

_TIMED_PRODUCTS = 16
_TIMED_ROUNDS = 10


@dataclass(frozen=True)
class Result:
    """One method's figures. Counts are means for one product; a wrong method has no figures."""

    label: str
    failure: str | None = None
    density: Fraction | float | None = None  # a Fraction if it is exact
    density_stderr: float | None = None
    stored_points: int | None = None
    point_additions: float | None = None
    doublings: float | None = None
    M: float | None = None
    S: float | None = None
    I: float | None = None
    microseconds: float | None = None
    timed_in: str | None = None  # "C" or "Python"

    @property
    def correct(self) -> bool:
        return self.failure is None


class _Conditions(NamedTuple):
    title: str
    samples: int
    method: str


class Comparison(Displayable):
    """A `Result` for each method, by position or by label. It shows itself as a table."""

    def __init__(self, results: Sequence[Result], conditions: _Conditions) -> None:
        self._results = tuple(results)
        self._conditions = conditions

    def __len__(self) -> int:
        return len(self._results)

    def __iter__(self) -> Iterator[Result]:
        return iter(self._results)

    def __getitem__(self, key: int | str) -> Result:
        if not isinstance(key, str):
            return self._results[integer(key, "a position")]
        by_label = {result.label: result for result in self}
        return by_label[one_of(key, "method", by_label)]

    def plot(self) -> Figure:
        """The field operations and the time of each correct method, as bars."""
        shown = [result for result in self if result.correct]
        if not shown:
            raise ValueError("no method is correct, so there is nothing to plot")

        def bars(label: str, figure: str) -> Series:
            values = [getattr(result, figure) for result in shown]
            return Series(label, [result.label for result in shown], values, style="bars")

        counts = [
            bars("products (M)", "M"),
            bars("squarings (S)", "S"),
            bars("inversions (I)", "I"),
        ]
        times = bars("", "microseconds")
        if spread := max(times.y) > 20 * min(times.y):
            times = replace(times, style="markers")  # a bar has no length on a logarithmic axis
        return Figure(
            self._conditions.title,
            Plot(counts, x_label="method", y_label="field operations for one product"),
            Plot([times], x_label="method", y_label="µs for one product", log_y=spread),
        )

    def to_text(self) -> str:
        return self._table().to_text()

    def to_html(self) -> str:
        return self._table().to_html()

    def to_markdown(self) -> str:
        return self._table().to_markdown()

    def to_csv(self) -> str:
        return self._table().to_csv()

    def to_latex(self, *, standalone: bool = False) -> str:
        """A table to paste into a paper, or a whole document for pdflatex."""
        return self._table().to_latex(standalone=standalone)

    def _table(self) -> Table:
        def row(result: Result) -> list[object]:
            density: object = result.density
            if isinstance(density, float) and result.density_stderr is not None:
                density = Sampled(density, result.density_stderr, self._conditions.samples)
            counts = [getattr(result, counter) for counter in COUNTERS]
            return [
                result.label,
                Computed(result.correct, note=result.failure),
                density,
                result.stored_points,
                *(None if count is None else Computed(count, places=1) for count in counts),
                result.microseconds and Measured(result.microseconds, places=1),
                result.timed_in,
            ]

        header = ["method", "correct", "density", "points", "additions", "doublings", "M", "S", "I"]
        title, _, method = self._conditions
        return Table.from_rows(title, [*header, "µs", "timed in"], map(row, self), caption=method)


def compare(
    methods: Iterable[Entry],
    *,
    curve: Curve | str = "K-283",
    samples: int = 200,
    seed: int = 1,
    workers: int = 1,
    scheduler: str | None = None,
    fixed_base: bool = False,
    joint: bool | None = None,
) -> Comparison:
    """Check, count and time methods on the same random scalars, and tabulate them.

    A method is a name or a recoder of your own, alone or in a pair with its options. They compute
    kP for an unknown point, its table included; with `fixed_base`, from a table built beforehand.
    If one is a joint recoder, or if `joint` says so, all compute kP + lQ. A method that gives a
    wrong point, or raises an error, is marked as not correct, with the scalar that shows it.

    >>> table = kl.compare(["tnaf", ("wtnaf", {"w": 5})], curve="K-163", samples=20)
    >>> [(row.label, row.correct, str(row.density), row.stored_points) for row in table]
    [('tnaf', True, '1/3', 1), ('wtnaf (w=5)', True, '1/6', 8)]
    """
    entries, chosen = _entries(methods), checked_curve(curve)
    samples, seed = integer_in(samples, "samples", 2, MAX_SAMPLES), integer(seed, "the seed")
    if joint is None:
        joint = any(_only_joint(method, options) for method, options in entries)
    if joint and fixed_base:
        raise ValueError("fixed_base compares single products, so it does not go with joint ones")
    points = tuple(chosen.random_point(seed + i) for i in range(2 if joint else 1))
    contestants = [
        Contestant(method, options, points, bool(fixed_base)) for method, options in entries
    ]

    trials = contestants[0].draw(Random(seed), _TIMED_PRODUCTS)
    results, timers, seen = [], {}, Counter[str]()
    for index, contestant in enumerate(contestants):
        seen[label := contestant.label] += 1
        result = Result(label if seen[label] == 1 else f"{label} #{seen[label]}")
        result = _counted(result, contestant, trials, samples, seed, workers, scheduler)
        if result.correct:
            timers[index], place = contestant.timer(trials)
            result = replace(result, stored_points=contestant.stored_points(trials), timed_in=place)
        results.append(result)
    for index, nanoseconds in best_of(timers, _TIMED_ROUNDS).items():
        results[index] = replace(results[index], microseconds=nanoseconds / 1000)

    title = f"{'kP + lQ' if joint else 'kP'} on {chosen.name}{', fixed base' * bool(fixed_base)}"
    method = (
        f"Means over {samples:,} scalars, the table's cost {'apart' if fixed_base else 'included'}."
        f" Timed on {cpu_name()} ({current_backend()})."
    )
    return Comparison(results, _Conditions(title, samples, method))


def _entries(methods: Any) -> list[tuple[RecoderLike, dict[str, Any]]]:
    if isinstance(methods, str) or not isinstance(methods, Iterable):
        raise TypeError(f"compare takes a list of methods, got {type(methods).__name__}")
    entries = []
    for entry in methods:
        pair = entry if isinstance(entry, tuple | list) else (entry, {})
        if len(pair) != 2 or not isinstance(pair[1], Mapping):
            raise TypeError("a method with options is a pair, such as ('wtnaf', {'w': 5})")
        entries.append((pair[0], dict(pair[1])))
    if not entries:
        raise ValueError("there are no methods to compare")
    return entries


def _only_joint(method: RecoderLike, options: Mapping[str, Any]) -> bool:
    recoder = getattr(resolve_method(method, options), "recoder", None)
    return isinstance(recoder, Recoder) and 1 not in recoder.scalars


def _counted(
    result: Result,
    contestant: Contestant,
    trials: Sequence[tuple[int, ...]],
    samples: int,
    seed: int,
    workers: int,
    scheduler: str | None,
) -> Result:
    bound = contestant.curve._sampling_bound
    edges = product((0, 1, 2, 3, bound - 1, bound), repeat=len(contestant.points))
    if failure := contestant.failure([*edges, *trials]):
        return replace(result, failure=failure)
    chunks = map_chunks(
        contestant.count,
        samples=samples,
        seed=seed,
        workers=workers,
        scheduler=scheduler,
        label=result.label,
    )
    if failures := [chunk for chunk in chunks if isinstance(chunk, str)]:
        return replace(result, failure=failures[0])

    weights, *counts = np.array(list(chain.from_iterable(chunks)), dtype=float).T
    means: dict[str, Any] = {c: float(row.mean()) for c, row in zip(COUNTERS, counts, strict=True)}
    if (exact := contestant.exact_density()) is not None or not weights.any():
        return replace(result, density=exact, **means)
    per_bit = weights / bound.bit_length()
    stderr = float(per_bit.std(ddof=1) / np.sqrt(samples))
    return replace(result, density=float(per_bit.mean()), density_stderr=stderr, **means)
