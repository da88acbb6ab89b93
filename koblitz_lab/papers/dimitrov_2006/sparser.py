"""Past the paper: sparser expansions, and its open questions on windows and tables."""

from functools import partial
from typing import Any

from koblitz_lab._bench.rounds import best_of
from koblitz_lab._methods.calls import multiply
from koblitz_lab._methods.precomputed import precompute
from koblitz_lab._native.timing import python_timer
from koblitz_lab._recoding.families.kleinian import DoubleBase
from koblitz_lab._recoding.registry import resolve, setting_for
from koblitz_lab.papers import Results, Run, item
from koblitz_lab.papers._entrants import counted
from koblitz_lab.papers._statistics import cost_of, random_scalars
from koblitz_lab.papers.dimitrov_2006.weights import K163, NIST_CURVES, mean_weight
from koblitz_lab.report import Figure, Measured, Plot, Series

_RECODERS: dict[str, tuple[str, dict[str, Any]]] = {
    "blocking, w = 16": ("blocking", {"w": 16}),
    "greedy": ("greedy", {}),
    "table-free": ("table-free", {}),
    "double-base": ("double-base", {}),
}


@item("double-base", "The sparsest expansions on K-163", unit="terms")
def double_base(run: Run) -> Results:
    """Terms with digits ±1, by the bound on b. The paper's Table 2 has the first column."""
    bounds, series = range(1, 9), []
    for column, (recoder, options) in _RECODERS.items():
        samples = run.size(200, 3000, 100_000)
        weights = [mean_weight(run, recoder, K163, samples, max_b=j, **options) for j in bounds]
        yield from ((f"b ≤ {j}", column, w) for j, w in zip(bounds, weights, strict=True))
        series.append(Series(column, bounds, [weight.value for weight in weights]))
    yield Figure("Weight on K-163", Plot(series, x_label="max(b)", y_label="terms"))


@item("beam", "Time against weight in the search", unit={"weight": "terms", "time": "µs"})
def beam(run: Run) -> Results:
    """double-base on K-163 with b ≤ 6, for the same scalars in each row. The default beam is 32."""
    scalars = random_scalars(run, K163, 10)
    for width in (1, 2, 4, 8, 16, 32, 128):
        recoder = resolve("double-base", {"beam": width})
        timer = python_timer(partial(recoder.weights, scalars, setting_for(K163)), len(scalars))
        weight = mean_weight(run, "double-base", K163, run.size(100, 2000, 100_000), beam=width)
        yield f"beam = {width}", "weight", weight
        yield f"beam = {width}", "time", Measured(best_of({0: timer}, 5)[0] / 1000, places=0)


@item("evaluations", "Three ways to add up the rows")
def evaluations(run: Run) -> Results:
    """Counts for a whole product on K-163, by double-base with b ≤ 6. "rows" is Algorithm 1.
    "interleaved" shares the Frobenius maps among the rows. Since τ(τ − 1) = −2, "horner" joins the
    rows by one doubling each, and needs no point but P and no inversion but the last.
    """
    scalars = random_scalars(run, K163, run.size(10, 100, 2000))
    for evaluation in DoubleBase.evaluations:
        options = {"method": "double-base", "evaluation": evaluation, "table": "affine"}
        costs = [cost_of(multiply, k, K163.G, **options) for k in scalars]
        for counter in ("point_additions", "doublings", "frobenius", "M", "S", "I"):
            yield evaluation, counter.replace("_", " "), counted(costs, counter)


@item("windows", "Two-dimensional windows on K-163", rows="points stored", unit="operations")
def windows(run: Run) -> Results:
    """The paper asks what windows give where points may be precomputed. With n digits and b ≤ j,
    the weight is about that of a τNAF window with n(j + 1) digits. Evaluated by "horner", only the
    n points are stored, for j doublings and a run of Frobenius maps in each row. The figures are
    additions and doublings together; in a normal basis, where τ is free, that is all the cost.
    """
    samples = run.size(30, 300, 20_000)
    for w in range(2, 7):
        stored = precompute(K163.G, method="double-base", w=w, evaluation="horner").points
        yield stored, "wtnaf", mean_weight(run, "wtnaf", K163, samples, -1, w=w)
        for j in (1, 3, 7):
            operations = mean_weight(run, "double-base", K163, samples, j - 1, w=w, max_b=j, beam=8)
            yield stored, f"b ≤ {j}", operations


@item("table-free", "A conversion that needs no table", unit="terms")
def table_free(run: Run) -> Results:
    """The paper asks for a conversion without memory. This one keeps only the element, and at each
    odd one takes away the ±(τ − μ)^b that clears the most places. Blocking with w = 16 has a table
    of 65,536 entries.
    """
    samples = run.size(200, 3000, 100_000)
    for curve in NIST_CURVES:
        for j in (3, 6):
            for column in ("blocking, w = 16", "table-free"):
                recoder, options = _RECODERS[column]
                weight = mean_weight(run, recoder, curve, samples, max_b=j, **options)
                yield curve.name, f"{column}, b ≤ {j}", weight
