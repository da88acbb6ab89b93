"""The result of `compare`, as figures, a table and plots."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from koblitz_lab._analysis.pareto import draw_front
from koblitz_lab._analysis.plot_names import Name, plot_names
from koblitz_lab._checks import integer, listed, one_of
from koblitz_lab._stored import stored
from koblitz_lab.report import (
    Cell,
    Computed,
    Drawing,
    Figure,
    Measured,
    Plot,
    Sampled,
    Series,
    Table,
)
from koblitz_lab.report._display import Displayable

_ONLY_IF_USED = ("triplings", "halvings", "endomorphisms")
MEAN_COUNTS = ("point_additions", "doublings", *_ONLY_IF_USED, "M", "S", "I")

_MEANS = (*MEAN_COUNTS, "cost", "cycles")

# For each figure of a Result, its column's heading and its axis's label.
_COLUMNS = {
    "correct": ("correct", ""),
    "density": ("density", "terms for each bit"),
    "stored_points": ("points", "stored points"),
    "point_additions": ("additions", "point additions"),
    "doublings": ("doublings", "doublings"),
    "triplings": ("triplings", "triplings"),
    "halvings": ("halvings", "halvings"),
    "endomorphisms": ("φ", "images under φ"),
    "M": ("M", "products (M)"),
    "S": ("S", "squarings (S)"),
    "I": ("I", "inversions (I)"),
    "microseconds": ("µs", "µs for one product"),
    "timed_in": ("timed in", ""),
    "precomputation": ("table's share", ""),
    "cost": ("cost in M", "cost in M"),
    "recoding_microseconds": ("recoding µs", "µs for recoding"),
    "evaluation_microseconds": ("evaluation µs", "µs for evaluation"),
    "regular": ("regular", ""),
    "cycles": ("cycles", "cycles on the processor"),
    "flash": ("flash", "bytes of flash"),
    "ram": ("RAM", "bytes of RAM"),
    "memory": ("memory", "bytes of memory"),
    "cost_per_point": ("M a point", "cost in M for each point"),
    "microseconds_per_point": ("µs a point", "µs for each point"),
}
_COLUMNS |= {f"{mean}_stderr": (f"{_COLUMNS[mean][0]}, standard error", "") for mean in _MEANS}
_INCHES_FOR_A_LABEL = 0.17
_OF_SUMS = ("memory", "cost_per_point", "microseconds_per_point")
_RARE = (*_ONLY_IF_USED, "cycles", "flash", "ram", *_OF_SUMS)  # shown only if a row has them
_TIMES = ("microseconds", "timed_in", "recoding_microseconds", "evaluation_microseconds")


@stored
class Means(NamedTuple):
    """Mean numbers of operations."""

    M: float
    S: float
    I: float
    point_additions: float
    doublings: float

    def __str__(self) -> str:
        return " + ".join(f"{round(getattr(self, unit), 1):g}{unit}" for unit in "MSI")


@stored
@dataclass(frozen=True)
class Result:
    """One method's figures. Counts are means for one product; a wrong method has no figures.

    `precomputation` is the table's share of the counts. `cost` is in M, by the comparison's
    weights. `microseconds` is for a whole product; of that, the evaluation is always timed in C.
    `regular` tells whether the sample gave one sequence of point and field operations. `remark`
    says what a reader of the counts must know. `cycles` is the mean on the comparison's processor,
    and `flash` and `ram` are a microcontroller's bytes. A sum of over two products has figures for
    each point too, and the bytes of `memory` that the core takes for it.
    Each mean has a standard error, such as `M_stderr` or `cost_stderr`.
    """

    label: str
    failure: str | None = None
    density: Fraction | float | None = None  # a Fraction if it is exact
    density_stderr: float | None = None
    stored_points: int | None = None
    point_additions: float | None = None
    doublings: float | None = None
    M: float | None = None
    S: float | None = None
    I: float | None = None
    microseconds: float | None = None
    timed_in: str | None = None  # "C" or "Python"
    _: KW_ONLY
    triplings: float | None = None
    halvings: float | None = None
    endomorphisms: float | None = None
    precomputation: Means | None = None
    regular: bool | None = None
    remark: str | None = None
    cycles: float | None = None
    flash: int | None = None
    ram: int | None = None
    memory: int | None = field(default=None, compare=False)
    cost_per_point: float | None = field(default=None, compare=False)
    microseconds_per_point: float | None = field(default=None, compare=False)
    # These depend on the machine, and take no part in equality.
    cost: float | None = field(default=None, compare=False)
    recoding_microseconds: float | None = field(default=None, compare=False)
    evaluation_microseconds: float | None = field(default=None, compare=False)

    _samples: int = field(default=0, compare=False, repr=False)
    _stderrs: tuple[tuple[str, float], ...] = field(default=(), compare=False, repr=False)

    @property
    def correct(self) -> bool:
        return self.failure is None

    def sampled(self, figure: str) -> Sampled:
        """A mean with its standard error, as a cell of a paper's table takes it."""
        name = _named(figure, "mean of this row", dict(self._stderrs))
        return Sampled(getattr(self, name), dict(self._stderrs)[name], self._samples)

    def __getattr__(self, name: str) -> Any:
        if name.endswith("_stderr") and (mean := name.removesuffix("_stderr")) in _MEANS:
            return dict(self._stderrs).get(mean)
        figure = next((f for f, (heading, _) in _COLUMNS.items() if heading == name), None)
        cure = f"; the column of that heading is {figure}" * bool(figure)
        raise AttributeError(f"a Result has no figure {name!r}{cure}", name=name, obj=self)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *(f"{mean}_stderr" for mean in _MEANS)]

    def _with_means(self, samples: Mapping[str, Any]) -> "Result":
        arrays = {name: np.asarray(sample, dtype=float) for name, sample in samples.items()}
        means: dict[str, Any] = {name: float(array.mean()) for name, array in arrays.items()}
        (size,) = {len(array) for array in arrays.values()}
        errors = ((n, float(array.std(ddof=1)) / size**0.5) for n, array in arrays.items())
        return replace(self, **means, _samples=size, _stderrs=(*self._stderrs, *errors))

    def _remarking(self, remark: str | None) -> "Result":
        return replace(self, remark=" ".join(filter(None, [self.remark, remark])) or None)

    def _time_caveat(self, figure: str) -> str | None:
        """What sets a time apart from those that are taken in C."""
        if self.timed_in != "Python" or "microseconds" not in figure or "evaluation" in figure:
            return None
        if self.recoding_microseconds is None:
            return "Timed in Python, with the interpreter's share, unlike a time in C."
        return (
            "Its recoder ran in Python, so this time is unlike one in C; compare the evaluation's"
            " time."
        )


@stored
class _Conditions(NamedTuple):
    title: str
    samples: int
    method: str


@stored
class Comparison(Displayable):
    """A `Result` for each method, by position or by label. It shows itself as a table."""

    def __init__(self, results: Sequence[Result], conditions: _Conditions) -> None:
        self._results = tuple(results)
        self._conditions = conditions

    def __len__(self) -> int:
        return len(self._results)

    def __iter__(self) -> Iterator[Result]:
        return iter(self._results)

    def __getitem__(self, key: int | str) -> Result:
        if not isinstance(key, str):
            return self._results[integer(key, "a position")]
        by_label = {result.label: result for result in self}
        return by_label[one_of(key, "method", by_label)]

    def plot(
        self,
        *,
        x: str | None = None,
        y: str | None = None,
        names: Sequence[str] | Mapping[str | int, str] | None = None,
    ) -> Figure:
        """The field operations and the time of each correct method, as bars.

        With `x` and `y`, which name figures of a `Result`, it is one against the other. A line
        joins the Pareto front: the methods that no other beats in both. A time in Python is not
        ranked against those in C. Remarks stand below the axes. So does a long label, for which the
        plot has a short key. `names` takes the place of labels: a list for all the methods, or a
        mapping from the labels or positions of some.
        """
        called = plot_names([result.label for result in self], names)
        shown = [result for result in self if result.correct]
        if not shown:
            raise ValueError("no method is correct, so there is nothing to plot")
        if x is None and y is None:
            return self._bars(shown, called)
        axes = {name: label for name, (_, label) in _COLUMNS.items() if label}
        x, y = (_named(name, "figure", axes) for name in (x or "stored_points", y or "cost"))
        places = {r.label: (getattr(r, x), getattr(r, y)) for r in shown}
        points = {label: place for label, place in places.items() if None not in place}
        if not points:
            raise ValueError(f"no method has both {x} and {y}, so there is nothing to plot")
        marked, notes = self._marks([r for r in shown if r.label in points], [x, y], called)
        apart = [r.label for r in shown if r._time_caveat(x) or r._time_caveat(y)]
        unranked = [] if points.keys() <= {*apart} else [marked.get(label) for label in apart]
        absent = [called[label] for label in places if label not in points]
        draw = partial(
            draw_front,
            points={marked[label]: place for label, place in points.items()},
            unranked=unranked,
            x_label=axes[x],
            y_label=axes[y],
        )
        title = ", ".join(name.text for name in absent)
        title = title and f"Not shown, for want of a figure: {title}"
        notes = [*(name.key for name in absent if name.key), *notes]
        size = 5.4, max(3.4, _INCHES_FOR_A_LABEL * len(points))
        return Figure(self._conditions.title, Drawing(draw, title=title, size=size, notes=notes))

    def to_text(self) -> str:
        return self._table().to_text()

    def to_html(self) -> str:
        return self._table().to_html()

    def to_markdown(self) -> str:
        return self._table().to_markdown()

    def to_csv(self) -> str:
        """A file has no caption, so its last column says how the figures were made."""
        table = self._table()
        method = Computed(table.caption)
        more = [Cell(row, "conditions", method) for row in table.rows]
        return replace(table, cells=[*table.cells, *more]).to_csv()

    def to_latex(
        self,
        *,
        standalone: bool = False,
        columns: Sequence[str] | None = None,
        caption: str | None = None,
    ) -> str:
        """A table to paste into a paper, or a whole document for pdflatex.

        `columns` names figures of a `Result`. `caption` takes the place of the title; how the
        figures were made still follows it.
        """
        if not isinstance(caption, str | None):
            raise TypeError(f"the caption must be text, got {type(caption).__name__}")
        if isinstance(columns, str) or not isinstance(columns, Iterable | None):
            raise TypeError(f"columns must be a list of names, got {type(columns).__name__}")
        given = None if columns is None else listed(columns, "columns")
        chosen = given and [_named(name, "column", [*_COLUMNS, "label"]) for name in given]
        if columns is not None and not set(chosen or ()) - {"label"}:
            raise ValueError("the table needs at least one column")
        return self._table(chosen, caption).to_latex(standalone=standalone)

    def _marks(
        self, shown: Sequence[Result], figures: Sequence[str], called: Mapping[str, Name]
    ) -> tuple[dict[str, str], list[str]]:
        """By label, each name with the numbers of its notes, and the lines to go below a plot."""
        numbers: dict[str, int] = {}
        marked = {}
        for result in shown:
            own = dict.fromkeys(filter(None, [result.remark, *map(result._time_caveat, figures)]))
            marks = (f" [{numbers.setdefault(note, len(numbers) + 1)}]" for note in own)
            marked[result.label] = called[result.label].text + "".join(marks)
        wrong = [called[result.label] for result in self if not result.correct]
        notes = [key for _, key in [*(called[result.label] for result in shown), *wrong] if key]
        notes += [f"[{number}] {note}" for note, number in numbers.items()]
        if wrong:
            notes.append(f"Not correct, and so not shown: {', '.join(n.text for n in wrong)}.")
        return marked, [*notes, self._conditions.method]

    def _bars(self, shown: Sequence[Result], called: Mapping[str, Name]) -> Figure:
        def bars(label: str, figure: str) -> Series:
            values = [getattr(result, figure) for result in shown]
            marked = self._marks(shown, [figure], called)[0]
            return Series(label, [*marked.values()], values, style="bars")

        def plot(series: list[Series], figure: str, label: str, log: bool = False) -> Plot:
            notes = self._marks(shown, [figure], called)[1]
            y_label = f"{label} for one product"
            return Plot(series, x_label="method", y_label=y_label, log_y=log, notes=notes)

        counts = [bars(_COLUMNS[counter][1], counter) for counter in "MSI"]
        if shown[0].microseconds is None:
            return Figure(self._conditions.title, plot(counts, "M", "field operations"))
        times = bars("", "microseconds")
        if spread := max(times.y) > 20 * min(times.y):
            times = replace(times, style="markers")  # a bar has no length on a logarithmic axis
        panels = plot(counts, "M", "field operations"), plot([times], "microseconds", "µs", spread)
        return Figure(self._conditions.title, *panels)

    def _table(self, columns: Sequence[str] | None = None, title: str | None = None) -> Table:
        is_timed = any(result.timed_in for result in self)
        rare = _RARE if is_timed else (*_RARE, *_TIMES)
        usual = [c for c in _COLUMNS if c not in rare or any(getattr(r, c) for r in self)]
        usual = [column for column in usual if not column.endswith("_stderr")]
        names = [name for name in dict.fromkeys(columns or usual) if name != "label"]
        counts = [name for name in ("cost", "M", "S", "I") if name in names]

        def row(result: Result) -> list[object]:
            cells = {name: self._cell(result, name) for name in names}
            place = next(iter(counts if result.correct else []), names[0])
            for name in names:
                general = (result.failure or result.remark) if name == place else None
                caveat = result._time_caveat(name) if cells[name] else None
                if note := " ".join(filter(None, [caveat, general])):
                    cells[name] = replace(cells[name] or Computed("—"), note=note)
            return [result.label, *cells.values()]

        header = ["method", *(_COLUMNS[name][0] for name in names)]
        own_title, _, method = self._conditions
        return Table.from_rows(title or own_title, header, map(row, self), caption=method)

    def _cell(self, result: Result, name: str) -> Computed | None:
        value: Any = getattr(result, name)
        if value is None:
            return None
        if name == "density" and result.density_stderr is not None:
            return Sampled(value, result.density_stderr, self._conditions.samples)
        if name == "cost" and result.cost_stderr:
            return replace(result.sampled(name), places=1)
        if name == "cycles" and result.flash and result.cycles_stderr:
            return replace(result.sampled(name), places=0)
        if name.endswith("_stderr"):
            return Computed(value, places=2)
        if "microseconds" in name:
            return Measured(value, places=2 if name.endswith("point") else 1)
        if isinstance(value, float):
            return Computed(value, places=1)
        return Computed(str(value) if isinstance(value, Means) else value)


def _named(name: Any, kind: str, known: Iterable[str]) -> str:
    """A figure may go by its column's heading too."""
    by_heading = {heading: figure for figure, (heading, _) in _COLUMNS.items()} | {
        "method": "label"
    }
    return one_of(by_heading.get(name, name) if isinstance(name, str) else name, kind, known)
