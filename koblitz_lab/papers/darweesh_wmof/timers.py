"""This machine's times for the paper's four curves, taken inside the core."""

from random import Random
from typing import Any, NamedTuple

from koblitz_lab._bench.rounds import best_of
from koblitz_lab._curves.group import Point
from koblitz_lab._curves.named import checked_curve
from koblitz_lab._methods.registry import plan_for
from koblitz_lab._methods.taped import InCore
from koblitz_lab._native.timing import Timer, operation_timer, table_timer
from koblitz_lab.papers import Run


class Size(NamedTuple):
    label: str
    curve: str
    bits: int
    width: int  # the paper's choice


# NIST has no curve of 160 bits. secp160r1 fits the paper's "generalized Mersenne" best.
SIZES = [
    Size("P160", "secp160r1", 160, 4),
    Size("P192", "P-192", 192, 5),
    Size("P224", "P-224", 224, 5),
    Size("P256", "P-256", 256, 5),
]
WIDTHS = range(2, 9)

AFFINE, DIRECT, JACOBIAN = "wMOF", "wMOF with formulae", "Jacobian wNAF"
TABLE = "precomputation"
METHODS: dict[str, tuple[str, dict[str, Any]]] = {
    AFFINE: ("wmof", {"coordinates": "affine", "table": "affine"}),
    DIRECT: ("wmof-direct", {}),
    JACOBIAN: ("wnaf", {"coordinates": "jacobian"}),
}


def draw(run: Run, size: Size, count: int) -> tuple[Point, list[int]]:
    """A point, and scalars of exactly the size's bits."""
    random, top = Random(f"{run.seed} {size.label}"), 1 << size.bits - 1
    point = checked_curve(size.curve).random_point(run.seed)
    return point, [top | random.randrange(top) for _ in range(count)]


def field_times(run: Run, size: Size) -> dict[str, float]:
    """The microseconds of M, S and I."""
    point, _ = draw(run, size, 0)
    engine, x, y = point.curve.engine(), int(point.x), int(point.y)
    operations = {"M": ("mul", 10_000), "S": ("sqr", 10_000), "I": ("invert", 200)}
    timers = {
        unit: operation_timer(engine, f"field/{name}", [x, y], [y], times)
        for unit, (name, times) in operations.items()
    }
    return {unit: time / 1000 for unit, time in best_of(timers, run.size(10, 100, 400)).items()}


def product_times(run: Run, size: Size) -> dict[tuple[str, int], float]:
    """The microseconds of a table, and of each method given its table, by width."""
    point, scalars = draw(run, size, run.size(2, 8, 32))
    timers: dict[tuple[str, int], Timer] = {}
    for width in WIDTHS:
        plans = {key: plan_for(name, [point], w=width, **o) for key, (name, o) in METHODS.items()}
        affine = plans[AFFINE]
        assert isinstance(affine, InCore)
        # Different points, or the processor would learn the inversions' branches.
        scheme = affine.stations[0].planned.scheme()
        timers[TABLE, width] = table_timer(scheme, [(k * point).raw for k in scalars])
        for key, plan in plans.items():
            kept = plan.keeping((point,))
            timers[key, width] = kept.timers([[k] for k in scalars], (point,)).whole
    return {key: time / 1000 for key, time in best_of(timers, run.size(4, 20, 60)).items()}
