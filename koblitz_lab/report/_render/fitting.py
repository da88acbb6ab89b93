"""Words that fit beside their axes. Lengths are in points.

An axes has its final size before anything is drawn on it, and the picture then grows to hold what
stands around it. So a text only has to be as narrow as the axes, and nothing has to cover data.
"""

import math
import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from matplotlib.axes import Axes
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path
from matplotlib.ticker import LogLocator, MaxNLocator, NullLocator, StrMethodFormatter
from matplotlib.transforms import offset_copy

POINTS_IN_AN_INCH = 72

_UNBROKEN = re.compile(r"\\\$|\$[^$]*\$|.")  # a dollar sign, a formula, or any other character
_HINTING = 1.04  # on a screen, text can be this much wider than its outline
_GAP = 6
_LEGEND_SIZE, _NOTE_SIZE = 9, 7.5
_LEGEND_KEY = 4.2 * _LEGEND_SIZE  # the sample, and the space after it and after the text
_MOST_LOG_TICKS = 8


def literal(text: str) -> str:
    """matplotlib would read what stands between dollar signs as TeX."""
    return text.replace("$", r"\$")


def width_of(text: str, size: float) -> float:
    """Of its longest line."""
    return size * max(sum(map(_advance, line)) for line in text.split("\n"))


def wrapped(text: str, size: float, room: float) -> str:
    """In lines no wider than `room`, broken at a space or else after a hyphen, if there is one."""
    lines = []
    for paragraph in text.split("\n"):
        line: list[str] = []
        used = 0.0
        for piece in _UNBROKEN.findall(paragraph):
            if line and piece != " " and used + width_of(piece, size) > room:
                breaks = (
                    i for mark in " -" for i in range(len(line), 1, -1) if line[i - 1] == mark
                )
                end = next(breaks, len(line))
                lines.append("".join(line[:end]).rstrip())
                line = line[end:]
                used = width_of("".join(line), size)
            line.append(piece)
            used += width_of(piece, size)
        lines.append("".join(line))
    return "\n".join(lines)


def size_of(axes: Axes) -> tuple[float, float]:
    """Of the place that it has, of which a fixed aspect may fill only a part."""
    place = axes.get_position(original=True)
    canvas, scale = axes.figure.bbox, POINTS_IN_AN_INCH / axes.figure.dpi
    return place.width * canvas.width * scale, place.height * canvas.height * scale


def wrap_labels(axes: Axes) -> None:
    width, height = size_of(axes)
    for text, room in (axes.title, width), (axes.xaxis.label, width), (axes.yaxis.label, height):
        text.set_text(wrapped(text.get_text(), float(text.get_fontsize()), room))


def legend_below(axes: Axes, handles: Sequence[Any], labels: Sequence[str]) -> None:
    """Under all that the axes has so far, in the fewest rows that fit."""
    wrap_labels(axes)
    room = size_of(axes)[0]
    texts = [wrapped(literal(label), _LEGEND_SIZE, room - _LEGEND_KEY) for label in labels]
    widths = [width_of(text, _LEGEND_SIZE) + _LEGEND_KEY for text in texts]

    def fits(columns: int) -> bool:
        """matplotlib fills one column after another, and makes the first ones the longer."""
        rows, longer = divmod(len(widths), columns)
        starts = [i * rows + min(i, longer) for i in range(columns + 1)]
        return sum(max(widths[starts[i] : starts[i + 1]]) for i in range(columns)) <= room

    most = max(filter(fits, range(1, len(texts) + 1)), default=1)
    even = math.ceil(len(texts) / math.ceil(len(texts) / most))
    axes.legend(
        handles,
        texts,
        ncols=even if fits(even) else most,
        loc="upper center",
        bbox_to_anchor=(0.5, 0),
        bbox_transform=_below(axes),
        fontsize=_LEGEND_SIZE,
        frameon=False,
        borderpad=0,
        borderaxespad=0,
        handletextpad=0.6,
        columnspacing=1.6,
    )


def notes_below(axes: Axes, notes: Sequence[str]) -> None:
    """From the left edge of all that the axes has."""
    margin = max(axes.bbox.x0 - axes.get_tightbbox().x0, 0) * POINTS_IN_AN_INCH / axes.figure.dpi  # type: ignore[union-attr]
    room = margin + axes.bbox.width * POINTS_IN_AN_INCH / axes.figure.dpi
    text = wrapped(literal("\n".join(notes)), _NOTE_SIZE, room)
    axes.text(0, 0, text, transform=_below(axes, -margin), va="top", size=_NOTE_SIZE)


def logarithmic(axes: Axes, letter: str) -> None:
    """That axis gets round numbers, as many as can be read, in place of powers of ten."""
    axes.set(**{f"{letter}scale": "log"})
    axis = getattr(axes, f"{letter}axis")
    low, high = sorted(axis.get_view_interval())
    axis.set_minor_locator(NullLocator())
    axis.set_major_formatter(StrMethodFormatter("{x:g}"))
    if high < 4 * low:
        axis.set_major_locator(MaxNLocator(_MOST_LOG_TICKS - 2, steps=[1, 2, 5, 10]))
    elif math.log10(high / low) * 3 <= _MOST_LOG_TICKS:
        axis.set_major_locator(LogLocator(subs=(1, 2, 5)))


def thin_numbers(axes: Axes) -> None:
    """Of the numbers along the x axis, leave every second or third if they would run together."""
    low, high = sorted(axes.get_xlim())
    labels = [t for t in axes.get_xticklabels() if low <= t.get_position()[0] <= high]
    boxes = [label.get_window_extent().padded(2) for label in labels]
    step = 1
    while any(box.overlaps(after) for box, after in zip(boxes, boxes[step:], strict=False)):
        step += 1
    for index, label in enumerate(labels):
        label.set_visible(index % step == 0)


def _below(axes: Axes, dx: float = 0) -> Any:
    """The axes' own coordinates, moved down past its ticks, its label and its legend."""
    lowest = axes.get_tightbbox().y0  # type: ignore[union-attr]
    depth = max(axes.bbox.y0 - lowest, 0) * POINTS_IN_AN_INCH / axes.figure.dpi
    return offset_copy(axes.transAxes, axes.figure, dx, -depth - _GAP, units="points")  # type: ignore[arg-type]


@lru_cache(maxsize=1024)
def _advance(character: str) -> float:
    """For a font of size 1. Between two bars, a space has a width too."""
    font = FontProperties(family="DejaVu Sans", size=100)
    with_it, without = (
        text_to_path.get_text_width_height_descent(text, font, ismath=False)[0]
        for text in (f"|{character}|", "||")
    )
    return _HINTING * (with_it - without) / 100
