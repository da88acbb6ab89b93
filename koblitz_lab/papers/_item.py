"""An item of a paper: its published figures, and a function that computes them unseen."""

import inspect
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from koblitz_lab.report import Cell, Computed, Figure, Published, Table
from koblitz_lab.report.published import Printed

from ._run import LeftOut, Run

Place = tuple[str, str]
Results = Iterable[tuple[object, object, object] | tuple[object, object] | Figure]
Compute = Callable[[Run], Results]

_NAME = re.compile(r"[a-z0-9]+([-.][a-z0-9]+)*")
_ONLY_COLUMN = "value"


@dataclass(frozen=True, eq=False)
class Item:
    """A table, a figure or a claim of a paper. Made by `item`."""

    name: str
    title: str
    compute: Compute
    published: Mapping[Place, Published]
    unit: str | Mapping[str, str] | None
    row_heading: str
    full_only: bool

    def evaluate(self, run: Run) -> tuple[Table, list[Figure]]:
        """Compute the item, and set the results beside every one of the published figures."""
        if self.full_only and run.effort != "full":
            raise LeftOut("runs only with --full")
        computed: dict[Place, Computed] = {}
        figures = []
        for result in self.compute(run):
            if isinstance(result, Figure):
                figures.append(result)
                continue
            if not isinstance(result, tuple) or len(result) not in (2, 3):
                raise TypeError(
                    f"{self.name} must yield (row, column, value), (row, value) or a Figure, "
                    f"got {result!r}"
                )
            place, value = _place(result[:-1]), result[-1]
            if place in computed:
                raise ValueError(f"{self.name} computed {place} twice")
            computed[place] = value if isinstance(value, Computed) else Computed(value)
        places = dict.fromkeys([*self.published, *computed])
        return self.table([self._cell(place, computed.get(place)) for place in places]), figures

    def table(self, cells: Sequence[Cell] = ()) -> Table:
        caption = " ".join((inspect.getdoc(self.compute) or "").split())
        return Table(self.title, cells, row_heading=self.row_heading, caption=caption)

    def _cell(self, place: Place, computed: Computed | None) -> Cell:
        row, column = place
        unit = self.unit
        if isinstance(unit, Mapping):
            unit = unit.get(column, unit.get(row))
        unit = (computed and computed.unit) or unit
        return Cell(row, column, computed, self.published.get(place), unit)


def item(
    name: str,
    title: str,
    *,
    published: Mapping[Any, Published | Printed] | None = None,
    samples: int | None = None,
    unit: str | Mapping[str, str] | None = None,
    rows: str = "",
    full_only: bool = False,
) -> Callable[[Compute], Item]:
    """Make an item of a function that yields (row, column, value), (row, value) or a Figure.

    `published` maps (row, column), or a row alone, to what the paper prints there, and `samples`
    is the paper's sample size. `unit` holds for all cells, or is given by column or by row.
    `rows` heads the row labels. The function's docstring becomes the caption.
    """
    if not _NAME.fullmatch(name):
        raise ValueError(f"an item is named like 'table-4.2' or 'inversion', got {name!r}")
    figures = {}
    for key, printed in (published or {}).items():
        figure = printed if isinstance(printed, Published) else Published(printed)
        figures[_place(key)] = replace(figure, samples=figure.samples or samples)
    return lambda compute: Item(name, title, compute, figures, unit, rows, full_only)


def grid(
    columns: Sequence[object], rows: Mapping[Any, Sequence[Published | Printed | None]]
) -> dict[Place, Published | Printed]:
    """Published figures, typed in as the paper lays them out. None is a blank."""
    figures = {}
    for row, line in rows.items():
        if isinstance(line, str) or len(line) != len(columns):
            raise ValueError(f"row {row!r} needs a list of {len(columns)} figures, got {line!r}")
        for column, figure in zip(columns, line, strict=True):
            if figure is not None:
                figures[str(row), str(column)] = figure
    return figures


def _place(key: object) -> Place:
    row, column, *_ = (*key, _ONLY_COLUMN) if isinstance(key, tuple) else (key, _ONLY_COLUMN)
    return str(row), str(column)
