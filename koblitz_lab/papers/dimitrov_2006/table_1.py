"""Table 1, as the paper computed it and for the curves that it names, and the best max(b)."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from koblitz_lab._curves.koblitz import KoblitzCurve
from koblitz_lab.papers import Results, Run, item
from koblitz_lab.papers.dimitrov_2006.weights import NIST_CURVES, PAPER_CURVES, mean_weight
from koblitz_lab.recoding.kleinian import MAX_B
from koblitz_lab.report import Figure, Plot, Published, Series

_PAPER_SAMPLES = 500_000


class _Column(NamedTuple):
    recoder: str
    plus: int  # additions beyond the weight
    options: dict[str, Any]


_STATED, _FITTED = "greedy, as stated", "greedy, fitted"
_COLUMNS = {
    "τNAF": _Column("tnaf", 0, {}),
    _STATED: _Column("greedy", 5, {"max_b": 6}),
    _FITTED: _Column("greedy", 6, {"max_b": 5}),
    **{f"w = {w}": _Column("blocking", 5, {"w": w, "max_b": 6}) for w in (5, 10, 16)},
}

# The paper has one greedy column, which stands here beside both readings.
_PRINTED = {
    163: ["54.25", "36.37", "36.37", "47.86", "40.00", "37.22"],
    233: ["77.59", "49.31", "49.31", "66.23", "54.96", "50.76"],
    283: ["94.25", "58.64", "58.64", "79.37", "65.66", "60.49"],
    409: ["137.12", "81.84", "81.84", "113.64", "93.63", "85.68"],
    571: ["190.25", "111.90", "111.90", "154.98", "127.21", "117.04"],
}

# For the notes, by m and μ: how far a mean of 100,000 scalars lies from the printed figure, where
# that is more than three standard errors. No computation reads these.
GAPS: dict[tuple[int, int], list[float | None]] = {
    (163, 1): [None, -2.25, -0.09, -0.04, None, None],
    (233, 1): [None, -2.76, -0.08, None, None, None],
    (283, 1): [None, -3.21, -0.16, None, None, None],
    (409, 1): [-0.86, -4.04, -0.05, -1.33, -1.28, -0.34],
    (571, 1): [None, -5.35, -0.17, None, None, None],
    (233, -1): [-0.36, -2.95, -0.28, 1.18, None, -0.07],
    (283, -1): [-0.32, -3.39, -0.35, 1.50, 0.05, -0.08],
    (409, -1): [-1.20, -4.24, -0.24, 0.94, -1.16, -0.37],
    (571, -1): [-0.36, -5.54, -0.35, 3.04, 0.06, None],
}


def _causes(curve: KoblitzCurve, column: str) -> Iterator[str]:
    if column == _STATED:
        yield "The stated setting is better than the paper's column."
    elif column == _FITTED:
        yield "This reading is a fit, and not the paper's statement."
    elif curve.m == 409:
        yield "The paper's row for 409 bits breaks the trend of its others, for no known reason."
    elif curve.mu == 1:
        yield "That is at the edge of the sampling error."
    if curve.mu == -1:
        yield "The paper took μ = +1, and this curve has μ = −1."


def _published(curves: Sequence[KoblitzCurve], labels: Sequence[str]) -> dict[Any, Published]:
    figures = {}
    for curve, label in zip(curves, labels, strict=True):
        cells = zip(_COLUMNS, _PRINTED[curve.m], GAPS[curve.m, curve.mu], strict=True)
        for column, printed, gap in cells:
            note = None
            if gap:
                distance = f"Large samples lie {abs(gap):.2f} {'above' if gap > 0 else 'below'} it."
                note = " ".join([distance, *_causes(curve, column)])
            figures[label, column] = Published(printed, note=note)
    return figures


def _additions(run: Run, curves: Sequence[KoblitzCurve], labels: Sequence[str]) -> Results:
    samples = run.size(500, 10_000, _PAPER_SAMPLES)
    for curve, label in zip(curves, labels, strict=True):
        for column, (recoder, plus, options) in _COLUMNS.items():
            yield label, column, run.once(mean_weight, recoder, curve, samples, plus, **options)


_SIZES = [f"m = {curve.m}" for curve in PAPER_CURVES]
_NAMES = [curve.name for curve in NIST_CURVES]


@item(
    "table-1",
    "Point additions, as the paper computed them",
    published=_published(PAPER_CURVES, _SIZES),
    samples=_PAPER_SAMPLES,
    unit="additions",
)
def table_1(run: Run) -> Results:
    """With μ = +1 for every size, which of the NIST curves only K-163 has. For d terms, τNAF counts
    d, and blocking with b ≤ 6 counts d + 5. Greedy as stated has b ≤ 6 and counts d + 5; the
    reading that fits the printed column has b ≤ 5 and counts d + 6.
    """
    return _additions(run, PAPER_CURVES, _SIZES)


@item(
    "table-1-nist",
    "Point additions on the NIST curves",
    published=_published(NIST_CURVES, _NAMES),
    samples=_PAPER_SAMPLES,
    unit="additions",
)
def table_1_nist(run: Run) -> Results:
    """Table 1 for the curves that its caption names. Beyond K-163 they have μ = −1, where the
    second base of norm 2 is τ + 1.
    """
    return _additions(run, NIST_CURVES, _NAMES)


_CONVERSIONS: dict[str, tuple[str, dict[str, Any]]] = {
    "w = 10": ("blocking", {"w": 10}),
    "w = 16": ("blocking", {"w": 16}),
    "greedy": ("greedy", {}),
}
_NO_CONVERSION_NAMED = (
    "The paper names no conversion for this. None of the three here is best at 4 for 163 bits, and"
    " its own Table 2 still falls at 6. The minima are flat, so they move with the sample."
)


@item(
    "best-max-b",
    "The best max(b) for each size",
    published={
        ("m = 163", "w = 16"): Published(4, note=_NO_CONVERSION_NAMED),
        ("m = 571", "w = 16"): Published(12, note=_NO_CONVERSION_NAMED),
    },
)
def best_max_b(run: Run) -> Results:
    """The bound j on b, from 1 to 16, with the fewest additions d + j − 1, for μ = +1."""
    samples, bounds, plots = run.size(50, 1000, 20_000), range(1, MAX_B + 1), []
    for curve, label in zip(PAPER_CURVES, _SIZES, strict=True):
        series = []
        for column, (recoder, options) in _CONVERSIONS.items():
            additions = {
                j: mean_weight(run, recoder, curve, samples, j - 1, max_b=j, **options).value
                for j in bounds
            }
            yield label, column, min(additions, key=additions.__getitem__)
            series.append(Series(column, bounds, list(additions.values())))
        plots.append(Plot(series, x_label="max(b)", y_label="additions", title=label))
    yield Figure("Additions against the highest power of τ − 1", plots[0], plots[-1])
