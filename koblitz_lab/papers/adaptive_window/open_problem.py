"""Section 5's open problem: the best representation for a fixed number of registers."""

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

from koblitz_lab._analysis.chains import density
from koblitz_lab._analysis.minimal import minimal_density
from koblitz_lab._analysis.sampling import sample
from koblitz_lab._plans.joint import addition_chain
from koblitz_lab._recoding.columns import Pair
from koblitz_lab._recoding.families.joint import AdaptiveNaf
from koblitz_lab._recoding.families.minimal import Minimal
from koblitz_lab.papers import Results, Run, item
from koblitz_lab.papers.adaptive_window.notation import points_text
from koblitz_lab.papers.adaptive_window.search import Range, search
from koblitz_lab.papers.adaptive_window.theorems import CONTENDERS
from koblitz_lab.report import Computed, Figure, Plot, Sampled, Series

REGISTERS = (5, 6, 7, 8)

_BITS = 160
_LONG_BITS = 8000
_SHORT_FRACTION = 10**6


class _Choice(NamedTuple):
    """Ordered so that the least is the best."""

    density: Fraction | float
    table: int
    points: tuple[Pair, ...]
    stderr: float = 0
    samples: int = 0

    def cells(self, row: str) -> Results:
        yield row, "stored points", points_text(self.points)
        if self.samples:
            yield row, "density", Sampled(float(self.density), self.stderr, self.samples)
        else:
            yield row, "density", Computed(self.density, places=5)
        if isinstance(self.density, Fraction) and self.density.denominator < _SHORT_FRACTION:
            yield row, "exactly", self.density
        yield row, "table", self.table
        yield row, f"{_BITS} bits", Computed(float(self.density) * _BITS + self.table, places=1)


def _ranges(run: Run) -> list[Range]:
    small = [Range(t, 2) for t in REGISTERS]
    usual = [*small, *(Range(t, 3, keep) for keep in (True, False) for t in REGISTERS)]
    wide = [Range(5, 4), Range(6, 4), Range(7, 4, True), Range(8, 4, True), Range(5, 5, True)]
    ranges = run.size([*small, Range(5, 3)], usual, usual + wide)
    return sorted(ranges, key=lambda where: (where.registers, where.bound, not where.keeps_inputs))


def _kind(where: Range) -> str:
    return f"≤ {where.bound}{', with A and B' * where.keeps_inputs}"


def _winner(run: Run, where: Range) -> tuple[_Choice, int]:
    """The best of the finalists, and the number of sets searched."""
    finalists, searched = search(where, run.seed)
    # Few points with large coefficients make a large automaton, which is slow to solve.
    if where.bound > 2 and where.registers < 7 and run.effort != "full":
        finalists = finalists[:1]
    return min(_least(run, points) for points in finalists), searched


def _winners(run: Run, registers: int) -> list[_Choice]:
    """Those with coefficients up to 3."""
    ranges = [where for where in _ranges(run) if where.registers == registers and where.bound <= 3]
    return [run.once(_winner, where)[0] for where in ranges]


def best_points(run: Run, registers: int) -> tuple[Pair, ...]:
    """Of the winners, the best for 160 bits, its table included."""
    return min(_winners(run, registers), key=lambda c: c.density * _BITS + c.table).points


def _least(run: Run, points: Sequence[Pair]) -> _Choice:
    table = len(addition_chain(points))
    with suppress(ValueError):  # the automaton is too large
        return _Choice(minimal_density(points), table, tuple(points))
    samples = run.size(30, 100, 500)
    weights = sample("minimal", digits=points, bits=_LONG_BITS, samples=samples, **run.options)
    mean, stderr = weights.mean / _LONG_BITS, weights.stderr / _LONG_BITS
    return _Choice(mean, table, tuple(points), stderr, samples)


@item("open-problem", "The best stored points found", rows="registers, coefficients")
def open_problem(run: Run) -> Results:
    """The least additions for each bit that any expansion in the stored points allows. A row's
    range is every set of points xA + yB whose coefficients keep to its bound and are not both
    even; "sets" counts them up to symmetry. All are screened on the same random scalars. The
    winner's density is exact, or sampled where its automaton is too large. "table" is the additions
    and doublings that build it from A and B, which may need more registers for a while; the last
    figure is the density times 160, plus the table. The chart's dashed lines are the methods of
    Table 2, given more registers."""
    yield from _least(run, AdaptiveNaf().stored).cells("5, the paper's")
    curves: dict[str, dict[int, float]] = {}
    for where in _ranges(run):
        best, searched = run.once(_winner, where)
        row = f"{where.registers}, {_kind(where)}"
        yield from best.cells(row)
        yield row, "sets", searched
        curves.setdefault(f"coefficients {_kind(where)}", {})[where.registers] = float(best.density)

    series = [Series(label, list(curve), list(curve.values())) for label, curve in curves.items()]
    for label, recoder in CONTENDERS[:3]:
        densities = [float(density(recoder, registers=t)) for t in REGISTERS]
        series.append(Series(label, REGISTERS, densities, style="dashed"))
    yield Figure(
        "The adaptive window, and the least density found",
        Plot(series, x_label="registers", y_label="additions for each bit"),
    )


@item("look-ahead", "The best recoders from left to right", rows="registers, look-ahead")
def look_ahead(run: Run) -> Results:
    """A recoder that reads the plain bits from the high end, writes each digit after so many more
    columns, and keeps only a few bits of state. For given points, value iteration finds the
    sparsest of all such recoders, and its density is exact. The points are the best of the adaptive
    window's and the open problem's winners, and "bound" is their largest coefficient. Use one as
    the recoder minimal, with digits= and look_ahead=."""
    for registers in REGISTERS:
        candidates = {tuple(AdaptiveNaf(registers=registers).stored)}
        candidates |= {winner.points for winner in _winners(run, registers)}
        for columns in run.size((2,), (2, 3), (1, 2, 3, 4)):
            _, table, points = min(
                (_look_ahead_bound(points, columns), len(addition_chain(points)), points)
                for points in candidates
            )
            exact = density("minimal", digits=points, look_ahead=columns)
            row = f"{registers}, {columns} column{'s' * (columns > 1)}"
            yield from _Choice(exact, table, points).cells(row)
            yield row, "bound", max(abs(part) for point in points for part in point)
            yield row, "sets", len(candidates)


def _look_ahead_bound(points: tuple[Pair, ...], columns: int) -> float:
    with suppress(ValueError):  # these points need to see further
        return round(Minimal(points, look_ahead=columns).policy().bound, 8)
    return 1
