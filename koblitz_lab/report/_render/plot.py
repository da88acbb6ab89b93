"""Figures drawn by matplotlib, in one style and without pyplot."""

import io
import math
from collections.abc import Sequence
from itertools import pairwise
from typing import Any, Literal, NamedTuple

import matplotlib.figure
import matplotlib.style
import numpy as np
from matplotlib.axes import Axes
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.rcsetup import cycler
from matplotlib.ticker import MaxNLocator

from koblitz_lab.report._panels import Drawing, Panels, Plot, Series
from koblitz_lab.report._render import fitting
from koblitz_lab.report._render.fitting import POINTS_IN_AN_INCH, literal, width_of, wrapped

# Okabe and Ito's colours, which colour-blind readers tell apart; markers do the same in grey.
_COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"]
_MARKERS = "os^DvPX*"
_HATCHES = [None, "///", "...", "xxx"]  # for bars, once the colours are used up
_FONT_SIZE, _TITLE_SIZE = 9.5, 11
_STYLE: dict[Any, Any] = {
    "axes.axisbelow": True,
    "axes.prop_cycle": cycler(color=_COLOURS),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlepad": 8,
    "axes.titlesize": 10,
    "errorbar.capsize": 2.5,
    "font.size": _FONT_SIZE,
    "grid.color": "#e4e7eb",
    "legend.edgecolor": "none",
    "lines.markersize": 4.5,
}
_FILE_STYLE: dict[Any, Any] = {
    "pdf.fonttype": 42,  # journals refuse Type 3 fonts
    "ps.fonttype": 42,
    "svg.hashsalt": "koblitz-lab",  # the same figure gives the same bytes
}
_AXES_INCHES = (4.1, 2.6)
_MOST_MARKED_POINTS = 40
_MOST_TICKS = 10
_MOST_ROUNDS = 4
_NAME_POINTS, _LINE_POINTS, _BAR_POINTS = 170, 1.25 * _FONT_SIZE, 7


class _Canvas(matplotlib.figure.Figure):
    """matplotlib settles the colour "C1" when it paints, and the kind of font when it saves. Either
    may be long after the figure was made.
    """

    def draw(self, renderer: Any) -> None:
        with matplotlib.rc_context(_STYLE):
            super().draw(renderer)

    def savefig(self, *arguments: Any, **options: Any) -> None:
        with matplotlib.rc_context(_FILE_STYLE):
            super().savefig(*arguments, **options)


class _Names(NamedTuple):
    """A plot's categories. If they do not fit side by side, the plot lies on its side."""

    names: list[str]
    texts: list[str]
    is_turned: bool
    inches: tuple[float, float]


def draw(figure: Panels, panel: Plot | Drawing | None = None) -> matplotlib.figure.Figure:
    """Draw all of `figure` under its title, or one bare `panel` of it."""
    panels = [panel] if panel else figure.panels
    labels = [s.label for p in figure.panels if isinstance(p, Plot) for s in p.series]
    labels = list(dict.fromkeys(labels))
    columns = min(len(panels), 2)
    rows = math.ceil(len(panels) / columns)
    sizes = [_names(p).inches if isinstance(p, Plot) else p.size or _AXES_INCHES for p in panels]
    width, height = map(max, zip(*sizes, strict=True))
    with matplotlib.style.context(_STYLE, after_reset=True):
        layout = ConstrainedLayoutEngine(w_pad=0.08, h_pad=0.08, wspace=0, hspace=0)
        canvas = _Canvas((columns * width, rows * height), layout=layout)
        canvas.subplotpars.update(0, 0, 1, 1, 0, 0)  # until it grows, the canvas is all axes
        for position, each in enumerate(panels, start=1):
            axes = canvas.add_subplot(rows, columns, position)
            axes.set_title(literal(each.title))
            if isinstance(each, Drawing):
                each.draw(axes)
            else:
                _plot(axes, each, labels)
            fitting.wrap_labels(axes)
            if each.notes:
                fitting.notes_below(axes, each.notes)
        if panel is None:
            room = columns * width * POINTS_IN_AN_INCH
            canvas.suptitle(wrapped(literal(figure.title), _TITLE_SIZE, room), size=_TITLE_SIZE)
        _grow(canvas, layout, (columns, rows), (width, height))
    return canvas


def export(
    figure: Panels, format: Literal["svg", "pdf"], panel: Plot | Drawing | None = None
) -> bytes:
    file = io.BytesIO()
    undated = {"Date" if format == "svg" else "CreationDate": None}
    with matplotlib.style.context(_STYLE, after_reset=True):
        draw(figure, panel).savefig(file, format=format, metadata=undated)
    return file.getvalue()


def _grow(
    canvas: _Canvas, layout: ConstrainedLayoutEngine, grid: Sequence[int], inches: Sequence[float]
) -> None:
    """Give the canvas the size at which the layout leaves each axes its `inches`."""
    first, wanted = canvas.axes[0], np.array(inches)
    boxes: list[Any] = [(axes.get_tightbbox(), axes.bbox) for axes in canvas.axes]
    margins = [(outer.size - inner.size) / canvas.dpi for outer, inner in boxes]
    title = sum(text.get_window_extent().height for text in canvas.texts) / canvas.dpi
    canvas.set_size_inches(grid * (wanted + np.max(margins, axis=0) + 0.16) + (0, title))
    for _ in range(_MOST_ROUNDS):
        layout.execute(canvas)
        lack = wanted - np.array(fitting.size_of(first)) / POINTS_IN_AN_INCH
        canvas.set_size_inches((canvas.get_size_inches() + grid * lack).round(2))
        if abs(lack).max() < 0.1:
            break


def _names(plot: Plot) -> _Names:
    names = list(dict.fromkeys(x for s in plot.series for x in s.x if isinstance(x, str)))
    width, height = _AXES_INCHES
    slot = 0.9 * width * POINTS_IN_AN_INCH / max(len(names), 1) - 4
    texts = [wrapped(literal(name), _FONT_SIZE, slot) for name in names]
    words = (word for name in names for word in name.split())
    if all(t.count("\n") < 2 for t in texts) and all(
        width_of(w, _FONT_SIZE) <= slot for w in words
    ):
        return _Names(names, texts, False, _AXES_INCHES)
    texts = [wrapped(literal(name), _FONT_SIZE, _NAME_POINTS) for name in names]
    bars = sum(series.style == "bars" for series in plot.series)
    row = 4 + max(_BAR_POINTS * bars, *(_LINE_POINTS * (1 + text.count("\n")) for text in texts))
    return _Names(
        names, texts, True, (0.8 * width, max(height, len(names) * row / POINTS_IN_AN_INCH))
    )


def _plot(axes: Axes, plot: Plot, labels: list[str]) -> None:
    names, texts, is_turned, _ = _names(plot)
    numbers = {name: index for index, name in enumerate(names)}
    xs = [[numbers[x] if isinstance(x, str) else float(x) for x in s.x] for s in plot.series]
    places = sorted({x for row in xs for x in row})
    bars = [index for index, series in enumerate(plot.series) if series.style == "bars"]
    spacing = min((b - a for a, b in pairwise(places)), default=1)
    width = 0.8 * spacing / max(len(bars), 1)

    handles = []
    for index, (series, x) in enumerate(zip(plot.series, xs, strict=True)):
        shift = (bars.index(index) - (len(bars) - 1) / 2) * width if index in bars else 0
        shifted = [place + shift for place in x]
        handles.append(_series(axes, series, shifted, labels.index(series.label), width, is_turned))

    along, across = "yx" if is_turned else "xy"
    for letter, label, log in (along, plot.x_label, plot.log_x), (across, plot.y_label, plot.log_y):
        axes.set(**{f"{letter}label": literal(label)})
        if log:
            fitting.logarithmic(axes, letter)
    getattr(axes, f"{across}axis").grid()
    if names:
        getattr(axes, f"{along}axis").set_ticks(range(len(names)), texts)
        ends = -0.5, len(names) - 0.5
        axes.set(**{"ylim": ends[::-1]} if is_turned else {"xlim": ends})
    elif all(float(place).is_integer() for place in places):
        _whole_ticks(axes, places, plot.log_x)
    if is_turned or not names:
        fitting.thin_numbers(axes)
    if any(series.label for series in plot.series):
        fitting.legend_below(axes, handles, [series.label for series in plot.series])


def _series(
    axes: Axes, series: Series, x: list[float], look: int, bar_width: float, is_turned: bool
) -> Any:
    y = [float(value) for value in series.y]
    error = None if series.error is None else [float(value) for value in series.error]
    round_, colour = divmod(look, len(_COLOURS))
    style: dict[str, Any] = {"xerr" if is_turned else "yerr": error, "color": _COLOURS[colour]}
    if series.style == "bars":
        bar = axes.barh if is_turned else axes.bar
        return bar(x, y, bar_width, edgecolor="white", hatch=_HATCHES[round_ % 4], **style)
    marked = series.style == "markers" or (series.style == "line" and len(x) <= _MOST_MARKED_POINTS)
    return axes.errorbar(
        y if is_turned else x,
        x if is_turned else y,
        marker=_MARKERS[look % len(_MARKERS)] if marked else "none",
        linestyle={"line": "-", "dashed": "--", "markers": "none"}[series.style],
        **style,
    )


def _whole_ticks(axes: Axes, places: Sequence[float], log: bool) -> None:
    """Widths and field sizes are whole numbers: no tick at w = 4.5. A few that lie apart have one
    each."""
    spots = [math.log(place) if log and place > 0 else place for place in places]
    if all((b - a) * _MOST_TICKS > spots[-1] - spots[0] for a, b in pairwise(spots)):
        axes.set_xticks(places, [f"{place:.12g}" for place in places])
    elif not log:
        axes.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
