"""Section 4: times and best windows, and the comparison with Jacobian coordinates."""

from statistics import fmean

from koblitz_lab.papers import Results, Run, grid, item
from koblitz_lab.papers._statistics import mean_of
from koblitz_lab.papers.darweesh_wmof import costs
from koblitz_lab.papers.darweesh_wmof.model import operations
from koblitz_lab.papers.darweesh_wmof.timers import (
    AFFINE,
    DIRECT,
    OPTIONS,
    SIZES,
    TABLE,
    WIDTHS,
    Size,
    draw,
    field_times,
    product_times,
)
from koblitz_lab.report import Computed, Figure, Measured, Plot, Published, Series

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


def _from_rounded_times(printed: str, correction: str) -> Published:
    note = "The paper takes this percentage from its printed times, not from its model."
    return Published(printed, correction=correction, note=note)


def _row(size: Size, method: str) -> str:
    return f"{size.label}, {method} (w = {size.width})"


_TIMES = ["predicted", "measured"]
_GAINS = ["predicted gain", "measured gain"]
_P160, _P192, _P224, _P256 = SIZES
_SLIP = Published(
    "43.8",
    correction="43.0",
    note="Equation (3.22) gives 43.0, with the premises that give the paper's other seven times.",
)
_WRONG_GAIN = Published("25.7", note="The paper's own measured times give 25.5.")


@item(
    "table-4.2",
    "Times of a product, without its table",
    published=grid(
        _TIMES + _GAINS,
        {
            _row(_P160, DIRECT): ["17.4", "18.3", _from_rounded_times("21.62", "21.63"), "21.8"],
            _row(_P192, DIRECT): [
                "23.8",
                "24.3",
                _from_rounded_times("25.62", "25.78"),
                _WRONG_GAIN,
            ],
            _row(_P224, DIRECT): ["31.7", "33.9", _from_rounded_times("24.52", "25.23"), "24.6"],
            _row(_P256, DIRECT): [_SLIP, "47.4", _from_rounded_times("23.5", "24.9"), "23.3"],
        },
    )
    | grid(
        _TIMES,
        {
            _row(_P160, AFFINE): ["22.2", "23.4"],
            _row(_P192, AFFINE): ["32", "32.6"],
            _row(_P224, AFFINE): ["42", "45"],
            _row(_P256, AFFINE): ["57.3", "61.8"],
        },
    ),
    unit=dict.fromkeys([*_TIMES, "predicted here"], "ms") | dict.fromkeys(_GAINS, "%"),
)
def table_4_2(run: Run) -> Results:
    """Predictions are equations (3.21) and (3.22) with S = M and t = bits + 1: at the paper's
    times in Table 4.1, and at this machine's.
    """
    for size in SIZES:
        times, here = run.once(product_times, size), run.once(field_times, size)
        predicted, measured = {}, {}
        for method, model in _MODELS.items():
            row = _row(size, method)
            predicted[method] = _time(model(), size, size.width, _pentium(size)) / 1000
            measured[method] = times[method, size.width] / 1000
            yield row, "predicted", Computed(predicted[method], places=2)
            yield row, "predicted here", Measured(_time(model(), size, size.width, here) / 1000)
            yield row, "measured", Measured(measured[method])
        row = _row(size, DIRECT)
        yield row, "predicted gain", 100 * (1 - predicted[DIRECT] / predicted[AFFINE])
        yield (
            row,
            "measured gain",
            Measured(100 * (1 - measured[DIRECT] / measured[AFFINE]), places=1),
        )


def _window_figure(number: int, size: Size) -> object:
    @item(
        f"figure-4.{number}",
        f"Precomputation and evaluation for {size.bits} bits",
        published=grid(["best w, measured"], {DIRECT: [size.width]}),
    )
    def figure(run: Run) -> Results:
        """The best w counts the table too. The paper's own model, at its times in Table 4.1, does
        not give the w that it chose.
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
        yield Figure(f"Algorithm 3.2 on {size.curve}", plot)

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
        for method, options in OPTIONS.items():
            table = operations(0, point, w=size.width, **options)
            counts = [operations(k, point, w=size.width, **options) for k in scalars]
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
