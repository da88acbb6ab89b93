"""A titled grid of cells."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from typing import Any, Self

from koblitz_lab._checks import one_of

from .cell import Cell
from .computed import Computed
from .display import Displayable
from .render import csv, html, json, latex, markdown, terminal


@dataclass(frozen=True, repr=False)
class Table(Displayable):
    """Cells in rows and columns, each in the order of its first appearance.

    Verdicts are shown only if some cell has a published figure.
    """

    title: str
    cells: Sequence[Cell]
    _: KW_ONLY
    row_heading: str = ""
    caption: str = ""

    def __post_init__(self) -> None:
        object.__setattr__(self, "cells", tuple(self.cells))
        for (row, column), count in Counter((c.row, c.column) for c in self.cells).items():
            if count > 1:
                raise ValueError(f"row {row!r}, column {column!r} is given {count} times")

    @classmethod
    def from_rows(
        cls,
        title: str,
        header: Sequence[str],
        rows: Iterable[Sequence[object]],
        *,
        units: Mapping[str, str] | None = None,
        caption: str = "",
    ) -> Self:
        """A table of plain results. Each row starts with its label; None leaves a gap."""
        row_heading, *columns = header
        cells = []
        for label, *values in rows:
            if len(values) != len(columns):
                raise ValueError(f"row {label!r} needs {len(columns)} values, got {len(values)}")
            for column, value in zip(columns, values, strict=True):
                computed = (
                    value if value is None or isinstance(value, Computed) else Computed(value)
                )
                unit = (computed and computed.unit) or (units or {}).get(column)
                cells.append(Cell(str(label), column, computed, unit=unit))
        return cls(title, cells, row_heading=row_heading, caption=caption)

    @property
    def rows(self) -> list[str]:
        return list(dict.fromkeys(cell.row for cell in self.cells))

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(cell.column for cell in self.cells))

    def get(self, row: str, column: str) -> Cell | None:
        """The cell at a place, or None at a gap."""
        return self._by_place.get((row, column))

    def __getitem__(self, place: tuple[str, str]) -> Cell:
        row, column = place
        cell = self.get(one_of(row, "row", self.rows), one_of(column, "column", self.columns))
        if cell is None:
            raise ValueError(f"row {row!r} has nothing in column {column!r}")
        return cell

    @cached_property
    def _by_place(self) -> dict[tuple[str, str], Cell]:
        return {(cell.row, cell.column): cell for cell in self.cells}

    def to_text(self, *, width: int | None = None) -> str:
        """For a terminal. Columns that do not fit `width` go on in a further block."""
        return terminal.table(self, width)

    def to_markdown(self) -> str:
        return markdown.table(self)

    def to_latex(self, *, standalone: bool = False) -> str:
        """A table to paste into a paper, or a whole document for pdflatex."""
        return latex.document(self) if standalone else latex.table(self)

    def to_csv(self) -> str:
        """The grid of a plain table; a line for each cell where there are published figures."""
        return csv.table(self)

    def to_html(self) -> str:
        """A fragment that carries its own style."""
        return html.table(self)

    def to_dict(self) -> dict[str, Any]:
        """The title and the cells, as in results.json."""
        return json.table(self)
