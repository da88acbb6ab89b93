"""Figure 5: the methods' running times."""

from itertools import product
from random import Random
from statistics import fmean

from koblitz_lab._bench.rounds import best_of
from koblitz_lab._curves.named import curve
from koblitz_lab._methods.registry import plan_for
from koblitz_lab._native.counting import counting
from koblitz_lab._native.timing import Timer
from koblitz_lab.papers import Results, Run, item
from koblitz_lab.papers.adaptive_window.theorems import CONTENDERS
from koblitz_lab.report import Computed, Figure, Measured, Plot, Series

_BASELINE = "Shamir, JSF"
_WITH_TABLE, _TABLE_READY = "with its table", "table ready"


@item(
    "figure-5",
    "Running time of xA + yB on P-192",
    unit={_WITH_TABLE: "µs", _TABLE_READY: "µs"},
    rows="method",
)
def figure_5(run: Run) -> Results:
    """The paper times a phone, and its text gives no values. Here each method runs in the core, in
    Jacobian coordinates, recoding included. The counts are means over the same scalars, and include
    the table, whose inversions the paper's analysis leaves out."""
    p192, random = curve("P-192"), Random(run.seed)
    a, b = p192.G, p192.random_point(seed=run.seed)
    pairs = [
        (random.randrange(p192.order), random.randrange(p192.order))
        for _ in range(run.size(20, 100, 1000))
    ]
    methods = {label: plan_for(name, (a, b), table="layered") for label, name in CONTENDERS}
    timers: dict[tuple[str, str, tuple[int, int]], Timer] = {}
    for (label, method), column in product(methods.items(), (_WITH_TABLE, _TABLE_READY)):
        prepared = method.keeping((a, b)) if column == _TABLE_READY else method
        # A timer for each product, since a short run is the likelier to go undisturbed.
        timers |= {(label, column, pair): prepared.timers([pair], (a, b)).whole for pair in pairs}
    best = best_of(timers, run.size(5, 15, 50))

    series = []
    for column in _WITH_TABLE, _TABLE_READY:
        times = {label: fmean(best[label, column, p] for p in pairs) / 1e3 for label in methods}
        for label, time in times.items():
            yield label, column, Measured(time, places=1)
        excess = [100 * (time / times[_BASELINE] - 1) for time in times.values()]
        series.append(Series(column, list(times), excess, style="bars"))
    for label, method in methods.items():
        with counting() as cost:
            for pair in pairs:
                method.multiply(pair, (a, b))
        yield label, "additions", Computed(cost.point_additions / len(pairs), places=1)
        yield label, "inversions", Computed(cost.I / len(pairs), places=0)
    yield Figure(
        "Running time of xA + yB on P-192",
        Plot(series, x_label="method", y_label=f"time above {_BASELINE} (%)"),
    )
