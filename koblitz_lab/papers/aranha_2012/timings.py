"""Tables 2 to 4 and the headline figures, measured again inside the C core."""

from collections.abc import Iterable
from random import Random
from typing import NamedTuple

from koblitz_lab._bench.rounds import best_with_clock
from koblitz_lab._curves.making import koblitz_curve
from koblitz_lab._methods.batches import multiply_many
from koblitz_lab._methods.families.aranha import Aranha
from koblitz_lab._methods.registry import plan_for
from koblitz_lab._methods.taped import Taped
from koblitz_lab._native.backends import backend, using_backend
from koblitz_lab._native.timing import operation_timer, product_timer, sums_timer
from koblitz_lab.papers import Results, Run, grid, item
from koblitz_lab.papers.aranha_2012 import published_timings as paper
from koblitz_lab.report import Measured

_FIELD_OPERATIONS = {
    "Modular reduction": "field/reduce",
    "Unreduced multiplication": "field/unreduced-mul",
    "Multiplication": "field/mul",
    "Squaring": "field/sqr",
    "Multi-squaring": "field/multi-sqr",
    "Inversion": "field/invert",
}
_POINT_OPERATIONS = {
    "Frobenius (affine)": "affine/frobenius",
    "Frobenius (LD)": "lopez-dahab/frobenius",
    "Doubling (LD)": "lopez-dahab/double",
    "Addition (LD mixed)": "lopez-dahab/mixed-add",
    "Addition (LD general)": "lopez-dahab/add",
}
_RECODING = "Width-w τNAF recoding"
_METHODS = {
    "kP, w = 5, s = 1": Aranha(w=5, s=1),
    "kP, w = 5, s = 2": Aranha(w=5, s=2),
    "kG, w = 8, s = 2": Aranha(w_fixed=8, s=2),
    "kG, w = 8, s = 4": Aranha(w_fixed=8, s=4),
    "kG + lQ, wG = 6, wQ = 5, s = 2": Aranha(w_fixed=6, w=5, s=2),
    "kG + lQ, wG = 8, wQ = 5, s = 2": Aranha(w_fixed=8, w=5, s=2),
}
_FASTEST = "k * P"


class _Timings(NamedTuple):
    backend: str
    nanoseconds: dict[str, float]
    gigahertz: float

    def cycles(self, name: str) -> float:
        return self.nanoseconds[name] * self.gigahertz

    def here(self, row: str, places: int) -> tuple[str, str, Measured]:
        time = Measured(self.nanoseconds[row], places=places, unit="ns")
        return row, f"here, {self.backend}", time


def _measure(run: Run) -> _Timings:
    curve, random, count = koblitz_curve(283, 0), Random(run.seed), 100
    ks, ls, logarithms = ([random.randrange(curve.order) for _ in range(count)] for _ in "kld")
    points = list(multiply_many(logarithms, curve.G))
    p, q = ([random.getrandbits(283) for _ in range(3)] for _ in "pq")
    scalars = b"".join(map(curve.kernels().scalar, ks))
    timers = {_FASTEST: product_timer(curve.kernels().products, [P.raw for P in points], scalars)}

    # The paper's processors had PCLMULQDQ and no wider multiplier.
    chosen = "pclmul" if backend().startswith("vpclmul") else backend()
    with using_backend(chosen):
        for name, operation in (_FIELD_OPERATIONS | _POINT_OPERATIONS).items():
            timers[name] = operation_timer(curve.engine(), operation, p, q, 1000)
        for name, method in _METHODS.items():
            scenario = name.partition(",")[0]
            sums = []
            for k, l, P in zip(ks, ls, points, strict=True):
                operands = {"kP": (P,), "kG": (curve.G,), "kG + lQ": (curve.G, P)}[scenario]
                plan = plan_for(method, operands)
                assert isinstance(plan, Taped)
                sums.append(plan.products([k, l][: len(operands)], operands))
            timers[name] = sums_timer(sums)
        recoding = (
            plan_for("aranha", points[:1]).timers([[k] for k in ks + ls], (points[0],)).recoding
        )
        assert recoding
        timers[_RECODING] = recoding
    return _Timings(chosen, *best_with_clock(timers, run.size(10, 100, 500)))


def _operations(run: Run, rows: Iterable[str]) -> Results:
    timings = run.once(_measure)
    for row in rows:
        ratio = timings.cycles(row) / timings.cycles("Multiplication")
        for column in paper.COLUMNS:
            if column in paper.CYCLE_COLUMNS:
                yield row, column, Measured(timings.cycles(row), places=0, unit="cycles")
            else:
                yield row, column, Measured(ratio, places=2)
        yield timings.here(row, places=1)


@item("table-2", "Table 2: operations in GF(2^283)", published=grid(paper.COLUMNS, paper.TABLE_2))
def table_2(run: Run) -> Results:
    """Timed in C, as the best of many rounds; each of the paper's columns gets this machine's
    figure. Cycles are the processor's own, calibrated by a chain of additions. The first four rows
    are independent operations, and the last two are chained."""
    return _operations(run, _FIELD_OPERATIONS)


@item("table-3", "Table 3: operations on K-283", published=grid(paper.COLUMNS, paper.TABLE_3))
def table_3(run: Run) -> Results:
    """Timed as Table 2, with each result feeding the next. Recoding has w = 5, and includes the
    reduction modulo δ."""
    return _operations(run, [*_POINT_OPERATIONS, _RECODING])


@item(
    "table-4", "Table 4: scalar multiplication", published=grid(paper.CYCLE_COLUMNS, paper.TABLE_4)
)
def table_4(run: Run) -> Results:
    """Timed as Table 2, over 100 random scalars and points: from the integer to the affine result,
    with the unknown point's table, and without G's."""
    timings = run.once(_measure)
    for row in _METHODS:
        for column in paper.CYCLE_COLUMNS:
            yield row, column, Measured(timings.cycles(row) / 1000, places=1, unit="10³ cycles")
        yield timings.here(row, places=0)


@item(
    "headline",
    "The speed record for kP",
    published={
        "time, in µs": "29.18",
        "cycles": "under 100,000",
        "gain of s = 2, in %": "3–5",
        "squarings from which a table is faster": 6,
    },
)
def headline(run: Run) -> Results:
    """The paper's method with w = 5 and s = 2, timed as in Table 4, and this package's own."""
    timings, best = run.once(_measure), "kP, w = 5, s = 2"
    ns = timings.nanoseconds
    yield "time, in µs", Measured(ns[best] / 1000, places=2)
    yield "cycles", Measured(timings.cycles(best), places=0)
    yield "gain of s = 2, in %", Measured(100 * (1 - ns[best] / ns["kP, w = 5, s = 1"]), places=1)
    squarings = int(ns["Multi-squaring"] // ns["Squaring"]) + 1
    yield "squarings from which a table is faster", Measured(squarings)
    yield f"cycles of k * P, on {backend()}", Measured(timings.cycles(_FASTEST), places=0)
