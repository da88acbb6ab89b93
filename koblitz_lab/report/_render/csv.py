"""CSV, for spreadsheets and data frames."""

import csv
import io
import re
from collections.abc import Iterator

from koblitz_lab.report._cell import Cell
from koblitz_lab.report._grid import Grid
from koblitz_lab.report._render.json import number
from koblitz_lab.report._render.layout import shared_unit
from koblitz_lab.report._value import parse

_CELL_FIELDS = "row column unit published computed value stderr samples verdict correction note"
_SEPARATOR = re.compile("[;\t]")  # those of other countries' spreadsheets
_BEFORE_A_FORMULA = re.compile(r'[;\r\n] *(?="*[-=+@])')


def table(table: Grid) -> str:
    lines = _cells(table) if any(cell.published for cell in table.cells) else _grid(table)
    text = io.StringIO()
    for first, *rest in ([*map(_inert, line)] for line in lines):
        is_split = any(_SEPARATOR.search(str(field)) for field in (first, *rest))
        writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC if is_split else csv.QUOTE_MINIMAL)
        writer.writerow([first, *map(_inert_when_split, rest)])
    return text.getvalue()


def _cells(table: Grid) -> Iterator[list[object]]:
    yield [*_CELL_FIELDS.split()]
    for cell in table.cells:
        published = cell.published
        yield [
            cell.row,
            cell.column,
            cell.unit,
            published and published.value.text,
            cell.value and cell.value.text,
            cell.value and number(cell.value),
            cell.stderr,
            cell.samples,
            cell.verdict,
            published and published.corrected and published.corrected.text,
            cell.note,
        ]


def _grid(table: Grid) -> Iterator[list[object]]:
    rows = table.rows
    columns: list[list[object]] = [[table.row_heading, *rows]]
    for name in table.columns:
        cells = [table.get(row, name) for row in rows]
        unit = shared_unit(cells)
        columns.append([f"{name} ({unit})" if unit else name, *map(_datum, cells)])
        for extra in (
            ["stderr", "samples", "note"] if unit else ["unit", "stderr", "samples", "note"]
        ):
            values = [getattr(cell, extra, None) for cell in cells]
            if any(value is not None for value in values):
                columns.append([f"{name} {extra}", *values])
    return map(list, zip(*columns, strict=True))


def _datum(cell: Cell | None) -> object:
    if cell is None or cell.computed is None or cell.value is None:
        return None
    if cell.value.number is None or isinstance(cell.computed.value, str):
        return cell.value.text
    return number(cell.value)


def _inert_when_split(field: object) -> object:
    """Read with another separator, a line's later quotes count for nothing."""
    return _BEFORE_A_FORMULA.sub(r"\g<0>'", field) if isinstance(field, str) else field


def _inert(field: object) -> object:
    """Text that a spreadsheet would run as a formula gets the apostrophe that keeps it text."""
    is_formula = (
        isinstance(field, str)
        and field.lstrip().startswith(("=", "+", "-", "@"))
        and parse(field).number is None
    )
    return f"'{field}" if is_formula else field
