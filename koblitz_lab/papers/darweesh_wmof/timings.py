"""Section 4: times and best windows, and the comparison with Jacobian coordinates."""

from fractions import Fraction
from math import floor
from statistics import fmean

from koblitz_lab.papers import Results, Run, grid, item
from koblitz_lab.papers._statistics import mean_of
from koblitz_lab.papers.darweesh_wmof import costs
from koblitz_lab.papers.darweesh_wmof.model import operations
from koblitz_lab.papers.darweesh_wmof.timers import (
    AFFINE,
    DIRECT,
    METHODS,
    SIZES,
    TABLE,
    WIDTHS,
    Size,
    draw,
    field_times,
    product_times,
)
from koblitz_lab.report import Computed, Figure, Finding, Measured, Plot, Published, Series

# Table 4.1. Its M and I are also the premises of the paper's predictions.
_PENTIUM = {
    "P160": ["7.0", "6.9", "88.0", "12.6"],
    "P192": ["8.7", "8.6", "108.8", "12.5"],
    "P224": ["10", "9.8", "123.1", "12.3"],
    "P256": ["11.9", "11.8", "145.2", "12.2"],
}
_RATIOS = range(0, 65, 5)
_MODELS = {DIRECT: costs.direct_wmof, AFFINE: costs.affine_wmof}


@item(
    "table-4.1",
    "Times of the field operations",
    published=grid(["M", "S", "I", "r = I/M"], _PENTIUM),
    unit=dict.fromkeys("MSI", "µs"),
)
def table_4_1(run: Run) -> Results:
    """The paper's are from Java on a 2 GHz Pentium 4. Here a product is Montgomery's, and an
    inversion is by divsteps. P160 is taken to be secp160r1.
    """
    for size in SIZES:
        times = run.once(field_times, size)
        for unit, time in times.items():
            yield size.label, unit, Measured(time, places=4)
        yield size.label, "r = I/M", Measured(times["I"] / times["M"], places=1)


def _row(size: Size, method: str) -> str:
    return f"{size.label}, {method} (w = {size.width})"


_TIMES = ["predicted", "measured"]
_GAINS = ["predicted gain", "measured gain"]
_MODELLED, _HERE = "gain by the equations", "predicted for this machine"

# The times with the formulae, their gains, and the times without.
_TABLE_4_2 = {
    "P160": ["17.4", "18.3", "21.62", "21.8", "22.2", "23.4"],
    "P192": ["23.8", "24.3", "25.62", "25.7", "32", "32.6"],
    "P224": ["31.7", "33.9", "24.52", "24.6", "42", "45"],
    "P256": ["43.8", "47.4", "23.5", "23.3", "57.3", "61.8"],
}
_SLIP = Published(
    _TABLE_4_2["P256"][0],
    correction="43.0",
    finding=Finding(
        "Table 4.2 predicts 43.8 ms for P256 with the formulae, where its equation gives 43.0.",
        "Equations (3.21) and (3.22), at the times of Table 4.1 with S = M and t = bits + 1, give"
        " the other seven predicted times to their last digit. The predicted gain of 23.5% was"
        " worked out from the 43.8, and so is too low.",
        changes_result=True,
        reconstructed=False,
        extraction=False,
    ),
)


@item(
    "table-4.2",
    "Times of a product, without its table",
    published=grid(_TIMES + _GAINS, {_row(s, DIRECT): _TABLE_4_2[s.label][:4] for s in SIZES})
    | grid(_TIMES, {_row(s, AFFINE): _TABLE_4_2[s.label][4:] for s in SIZES})
    | {(_row(SIZES[-1], DIRECT), "predicted"): _SLIP},
    unit=dict.fromkeys([*_TIMES, _HERE], "ms") | dict.fromkeys([*_GAINS, _MODELLED], "%"),
)
def table_4_2(run: Run) -> Results:
    """Predicted times are equations (3.21) and (3.22) with S = M and t = bits + 1, at the paper's
    times in Table 4.1 or at this machine's. "predicted gain" checks the paper's own arithmetic: it
    is worked out from the two printed times, and cut off after the last printed digit. "gain by the
    equations" is the same from the unrounded times.
    """
    for size in SIZES:
        times, here = run.once(product_times, size), run.once(field_times, size)
        predicted, measured = {}, {}
        for method, model in _MODELS.items():
            row = _row(size, method)
            predicted[method] = _time(model(), size, size.width, _pentium(size)) / 1000
            measured[method] = times[method, size.width] / 1000
            yield row, "predicted", Computed(predicted[method], places=2)
            yield row, _HERE, Measured(_time(model(), size, size.width, here) / 1000)
            yield row, "measured", Measured(measured[method])
        row = _row(size, DIRECT)
        yield row, "predicted gain", _gain_from_printed_times(size)
        yield row, _MODELLED, Computed(100 * (1 - predicted[DIRECT] / predicted[AFFINE]), places=2)
        gain = 100 * (1 - measured[DIRECT] / measured[AFFINE])
        yield row, "measured gain", Measured(gain, places=1)


def _gain_from_printed_times(size: Size) -> Fraction:
    direct, _, gain, _, affine, _ = _TABLE_4_2[size.label]
    last_digit = Fraction(1, 10 ** len(gain.partition(".")[2]))
    return floor(100 * (1 - Fraction(direct) / Fraction(affine)) / last_digit) * last_digit


def _window_figure(number: int, size: Size) -> object:
    @item(
        f"figure-4.{number}",
        f"Precomputation and evaluation for {size.bits} bits",
        published=grid(["best w, measured"], {DIRECT: [size.width]}),
    )
    def figure(run: Run) -> Results:
        """The best w is the one with the least time for the table and the product together. The
        paper chose it by measurement. The last column is what equations (3.21) and (3.22) choose,
        at the times of Table 4.1, with a table of one doubling and 2^(w−2) − 1 affine additions.
        """
        times = run.once(product_times, size)
        table = [times[TABLE, width] for width in WIDTHS]
        series = [Series(TABLE, WIDTHS, table)]
        for method, model in _MODELS.items():
            evaluation = [times[method, width] for width in WIDTHS]
            total = [a + b for a, b in zip(table, evaluation, strict=True)]
            yield method, "best w, measured", Measured(WIDTHS[total.index(min(total))])
            yield method, "best w, the paper's model", _best_modelled_width(model(), size)
            if method == DIRECT:
                series += [Series("evaluation", WIDTHS, evaluation), Series("total", WIDTHS, total)]
        plot = Plot(series, x_label="window width w", y_label="time (µs)")
        yield Figure(f"{DIRECT}, on {size.curve}", plot)

    return figure


figure_4_1, figure_4_2, figure_4_3, figure_4_4 = map(_window_figure, range(1, 5), SIZES)


@item(
    "jacobian",
    "The comparison that the paper omits: the wNAF in Jacobian coordinates",
    unit={"cost here": "M", "cost at the paper's I/M": "M", "time": "µs"},
)
def jacobian(run: Run) -> Results:
    """Means at the paper's widths, without the table; the costs take S = M. Algorithm 3.2 is
    Jacobian arithmetic that returns to affine after every window. It does about as many products
    as the Jacobian wNAF, and two inversions for each window besides.
    """
    lines: dict[str, Series] = {}
    for size in SIZES:
        point, scalars = draw(run, size, run.size(8, 150, 1000))
        field, times = run.once(field_times, size), run.once(product_times, size)
        here, pentium = field["I"] / field["M"], _pentium(size)
        for method, (name, options) in METHODS.items():
            table = operations(0, point, method=name, w=size.width, **options)
            counts = [operations(k, point, method=name, w=size.width, **options) for k in scalars]
            columns = [[float(row[i] - table[i]) for row in counts] for i in range(3)]
            for unit, column in zip("MSI", columns, strict=True):
                yield _row(size, method), unit, mean_of(column)
            products, inversions = fmean(columns[0]) + fmean(columns[1]), fmean(columns[2])
            theirs = products + inversions * pentium["I"] / pentium["M"]
            yield _row(size, method), "cost at the paper's I/M", Computed(theirs, places=0)
            yield _row(size, method), "cost here", Measured(products + inversions * here, places=0)
            yield _row(size, method), "time", Measured(times[method, size.width], places=1)
            prices = [products + inversions * ratio for ratio in _RATIOS]
            lines.setdefault(method, Series(method, _RATIOS, prices))
    plot = Plot(list(lines.values()), x_label="I/M", y_label="cost (M)")
    yield Figure(f"Cost of a product on {SIZES[0].curve}", plot)


def _pentium(size: Size) -> dict[str, float]:
    product, _, inversion, _ = map(float, _PENTIUM[size.label])
    return {"M": product, "I": inversion}


def _time(cost: costs.Expression, size: Size, width: int, times: dict[str, float]) -> float:
    prices = {costs.M: times["M"], costs.S: times["M"], costs.I: times["I"]}
    return float(cost.subs({costs.t: size.bits + 1, costs.w: width, **prices}))


def _best_modelled_width(evaluation: costs.Expression, size: Size) -> int:
    table = costs.doubling() + (2 ** (costs.w - 2) - 1) * costs.addition()
    return min(WIDTHS, key=lambda width: _time(evaluation + table, size, width, _pentium(size)))
