"""Figure 5: the methods' running times."""

from random import Random

from koblitz_lab._curves.named import curve
from koblitz_lab._methods.method import RecoderMethod
from koblitz_lab._native import counting
from koblitz_lab._native.timing import sums_timer
from koblitz_lab.bench.rounds import best_of
from koblitz_lab.papers import Results, Run, item
from koblitz_lab.papers.adaptive_window.theorems import CONTENDERS
from koblitz_lab.recoding.registry import resolve
from koblitz_lab.report import Computed, Figure, Measured, Plot, Series

_BASELINE = "Shamir, JSF"


@item("figure-5", "Running time of xA + yB on P-192", unit={"time": "µs"}, rows="method")
def figure_5(run: Run) -> Results:
    """The paper times a phone, and its text gives no values. Here each method runs in the core, in
    Jacobian coordinates, with its recoding and its table. The counts are means over the same
    scalars, and include the table."""
    p192, random = curve("P-192"), Random(run.seed)
    a, b = p192.G, p192.random_point(seed=run.seed)
    pairs = [
        (random.randrange(p192.order), random.randrange(p192.order))
        for _ in range(run.size(20, 100, 1000))
    ]
    methods = {label: RecoderMethod(resolve(name, {}), "jacobian") for label, name in CONTENDERS}
    # Short timers, since a short run is the likelier to go undisturbed.
    timers = {
        (label, pair): sums_timer([method.products(pair, [a, b]) or []])
        for pair in pairs
        for label, method in methods.items()
    }
    best = best_of(timers, run.size(5, 20, 50))
    times = {
        label: sum(best[label, pair] for pair in pairs) / len(pairs) / 1e3 for label in methods
    }
    for label, method in methods.items():
        with counting() as cost:
            for x, y in pairs:
                method.multiply_add(x, a, y, b)
        yield label, "time", Measured(times[label], places=1)
        yield label, "relative to the JSF", Measured(times[label] / times[_BASELINE], places=3)
        yield label, "additions", Computed(cost.point_additions / len(pairs), places=1)
        yield label, "inversions", Computed(cost.I / len(pairs), places=0)
    bars = Series(
        "this machine", [name for _, name in CONTENDERS], list(times.values()), style="bars"
    )
    yield Figure("Running time of xA + yB on P-192", Plot([bars], x_label="", y_label="time (µs)"))
