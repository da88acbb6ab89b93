"""The paper's timings, measured again in the core."""

from koblitz_lab._bench.rounds import best_of
from koblitz_lab._curves.named import curve as named_curve
from koblitz_lab._native.backends import using_backend
from koblitz_lab._native.timing import operation_timer
from koblitz_lab.papers import Results, Run, grid, item
from koblitz_lab.papers._entrants import Entrant
from koblitz_lab.papers._statistics import random_scalars
from koblitz_lab.papers.hanser_2013.counts import counted
from koblitz_lab.papers.hanser_2013.model import estimate
from koblitz_lab.papers.hanser_2013.printed import (
    CURVES,
    METHODS,
    TABLE_1,
    TABLE_2,
    WIDTHS,
    microseconds,
    row_label,
)
from koblitz_lab.report import Computed, Measured

_RIVALS = ("comb", "WTNAF")
_NARROWER = 2  # WTNAF stores 2^(w − 2) points, and a comb 2^w − 1


@item("table-1", "Field operations by look-up tables", published=grid(CURVES, TABLE_1), unit="M")
def table_1(run: Run) -> Results:
    """A squaring S, and a product m whose table of 16 multiples is reused, against a product M
    that builds it: the left-to-right comb in plain C. The back end in use has no such table, so
    there m = M.
    """
    for name in CURVES:
        curve = named_curve(name)
        point = [int(curve.G.x), int(curve.G.y)]
        with using_backend("portable"):
            engines = dict.fromkeys(["table/mul", "table/mul-reused", "table/sqr"], curve.engine())
        engines |= dict.fromkeys(["field/mul", "field/sqr"], curve.engine())
        timers = {key: operation_timer(on, key, point, point, 200) for key, on in engines.items()}
        time = best_of(timers, run.size(10, 100, 500))
        yield "S", name, Measured(time["table/sqr"] / time["table/mul"], places=3)
        yield "m", name, Measured(time["table/mul-reused"] / time["table/mul"], places=3)
        yield "S, back end in use", name, Measured(time["field/sqr"] / time["field/mul"], places=3)


def _times(run: Run, name: str) -> dict[tuple[int, str], float]:
    """Microseconds for a product, recoding and the final inversion included."""
    wanted = [(w, method) for w in WIDTHS for method in METHODS]
    wanted += [(w + _NARROWER, "WTNAF") for w in WIDTHS]
    curve = named_curve(name)
    scalars = random_scalars(run, curve, 16)
    entrants = {(w, m): Entrant(METHODS[m], {"w": w}, curve.G, keep=True) for w, m in wanted}
    timers = {key: each.timer(scalars, with_recoding=True) for key, each in entrants.items()}
    return {key: time / 1000 for key, time in best_of(timers, run.size(3, 50, 300)).items()}


@item(
    "table-2",
    "Times of the comb, the τ-comb and WTNAF",
    published=grid(
        [*METHODS, *(f"speed-up over {rival}" for rival in _RIVALS)],
        {row_label(*key): line for key, line in TABLE_2.items()},
    ),
    unit=dict.fromkeys(METHODS, "µs"),
)
def table_2(run: Run) -> Results:
    """One product of G from a table, in López–Dahab coordinates. Ours are in C, with recoding and
    the final inversion; the paper's are in Java on a Core i5-2540M.
    """
    for name, w in TABLE_2:
        time, row = run.once(_times, name), row_label(name, w)
        for method in METHODS:
            yield row, method, Measured(time[w, method], places=2)
        for rival in _RIVALS:
            speed_up = time[w, rival] / time[w, "τ-comb"]
            yield row, f"speed-up over {rival}", Measured(speed_up, places=2)


@item(
    "headlines",
    "The τ-comb's greatest gains",
    published=grid(
        ["from the paper's times", "from ours"],
        {"over comb": ["42%", "42%"], "over WTNAF": ["25%", "25%"]},
    ),
    unit={"time saved, the paper's": "%"},
)
def headlines(run: Run) -> Results:
    """The abstract's gains are ratios of speed, less one. The time saved is smaller."""
    for rival in _RIVALS:
        theirs = max(microseconds(*key, rival) / microseconds(*key, "τ-comb") for key in TABLE_2)
        times = [(run.once(_times, name), w) for name, w in TABLE_2]
        ours = max(time[w, rival] / time[w, "τ-comb"] for time, w in times)
        yield f"over {rival}", "from the paper's times", 100 * (theirs - 1)
        yield f"over {rival}", "from ours", Measured(100 * (ours - 1), places=0)
        yield f"over {rival}", "time saved, the paper's", Computed(100 - 100 / theirs, places=0)


@item("equal-memory", "The τ-comb's speed-up over WTNAF at equal memory")
def equal_memory(run: Run) -> Results:
    """The paper compares equal widths, where the comb has four times the points. Here the τ-comb
    of width w, with 2^w − 1 points, meets WTNAF of width w + 2, with 2^w. Below 1, WTNAF wins.
    Where products are carry-less instructions, a squaring costs far more than the model's, and
    WTNAF pays for m Frobenius maps.
    """
    for name, w in TABLE_2:
        row, time = row_label(name, w), run.once(_times, name)
        window, comb = (w + _NARROWER, "WTNAF"), (w, "τ-comb")
        model = estimate(name, *window) / estimate(name, *comb)
        counts = run.once(counted, name, *window).value / run.once(counted, name, *comb).value
        yield row, "model", Computed(model, places=2)
        yield row, "counted", Computed(counts, places=2)
        yield row, "our times", Measured(time[window] / time[comb], places=2)
        if (name, w + _NARROWER) in TABLE_2:
            theirs = microseconds(name, *window) / microseconds(name, *comb)
            yield row, "the paper's times", Computed(theirs, places=2)
