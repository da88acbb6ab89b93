"""A grid that shows itself."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Self

from koblitz_lab._stored import stored
from koblitz_lab.report._cell import Cell
from koblitz_lab.report._computed import Computed
from koblitz_lab.report._display import Displayable
from koblitz_lab.report._grid import Grid
from koblitz_lab.report._render import csv, html, json, latex, markdown, terminal


@stored
class Table(Grid, Displayable):
    """Cells in rows and columns, each in the order of its first appearance.

    Verdicts are shown only if some cell has a published figure.
    """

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

    def to_text(self, *, width: int | None = None) -> str:
        """For a terminal. Columns that do not fit `width` go on in a further block."""
        return terminal.table(self, self.title, width)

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
        return html.fragment("titled_table", self)

    def to_dict(self) -> dict[str, Any]:
        """The title and the cells, as in results.json."""
        return json.table(self)
