"""Large sums on the curves of proof systems, taking turns with blst."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from random import Random

from koblitz_lab._bench import blst
from koblitz_lab._bench.rounds import best_of
from koblitz_lab._curves.group import Curve, Point
from koblitz_lab._methods.batches import multiply_many
from koblitz_lab._methods.calls import multiply_sum
from koblitz_lab._methods.point_array import PointArray
from koblitz_lab._methods.precomputed import precompute
from koblitz_lab._native.backends import using_backend
from koblitz_lab._native.timing import python_timer
from koblitz_lab.report import Measured, Table, cpu_name

CURVES = ("BLS12-381", "BN254", "BLS12-377", "Pallas", "Vesta")
SIZES = (2**10, 2**12, 2**16)

_MOST_ROUNDS = 5
_USUAL, _RIVALS = "in the subgroup", ("decoded", "two threads", "fixed points", "blst")


@dataclass(frozen=True)
class SumTiming:
    curve: str
    backend: str
    points: int
    nanoseconds: dict[str, float]  # for each point, by the way in which the sum is made


def time_sums(
    curve: Curve, backend: str, rounds: int, random: Random, note: Callable[[str], None]
) -> Iterator[SumTiming]:
    for size in SIZES:
        ks, logarithms = ([random.randrange(1, curve.order) for _ in range(size)] for _ in "kl")
        expected = curve.G * sum(k * l for k, l in zip(ks, logarithms, strict=True))
        with using_backend(backend):
            ways = _ways(ks, multiply_many(logarithms, curve.G), note)
            if wrong := [way for way, run in ways.items() if run() != expected]:
                raise ValueError(f"a sum on {curve.name} came out wrong, as {wrong[0]!r}")
            timers = {way: python_timer(run, size) for way, run in ways.items()}
            best = best_of(timers, min(rounds, _MOST_ROUNDS))
        yield SumTiming(curve.name, backend, size, best)


def _ways(
    ks: Sequence[int], points: PointArray, note: Callable[[str], None]
) -> dict[str, Callable[[], Point]]:
    curve = points[0].curve
    decoded = PointArray(curve, points.to_numpy().tobytes())
    ways: dict[str, Callable[[], Point]] = {
        _USUAL: partial(multiply_sum, ks, points),
        "decoded": partial(multiply_sum, ks, decoded),
        "two threads": partial(multiply_sum, ks, points, threads=2),
        "fixed points": partial(precompute(points).multiply, ks),
    }
    try:
        if curve.name == blst.CURVE:
            ways["blst"] = blst.prepare(ks, points)
    except blst.Unavailable as reason:
        note(str(reason))
    return ways


def table(timings: Sequence[SumTiming]) -> Table:
    ways = [way for way in _RIVALS if any(way in timing.nanoseconds for timing in timings)]

    def row(timing: SumTiming) -> list[str | Measured | None]:
        usual, times = timing.nanoseconds[_USUAL], map(timing.nanoseconds.get, ways)
        ratios = [Measured(time / usual, places=2) if time else None for time in times]
        name = f"{timing.backend} {timing.curve}, {timing.points:,} points"
        return [name, Measured(usual / 1000, places=2), *ratios]

    return Table.from_rows(
        "Large sums",
        ["back end and sum", "µs a point", *ways],
        list(map(row, timings)),
        caption=f"On {cpu_name()}, from Python. The µs are on one thread, for points that are known"
        " to lie in G's subgroup. The other columns are times over that one. Of decoded points"
        " nothing is known, and the table of fixed points is built beforehand."
        + " blst runs on one thread, and its inputs are converted beforehand."
        * ("blst" in ways),
    )
