"""A table as results.json holds it."""

import sys
from dataclasses import asdict
from typing import Any

from koblitz_lab.report._cell import Cell
from koblitz_lab.report._grid import Grid
from koblitz_lab.report._value import Value


def table(table: Grid) -> dict[str, Any]:
    return {"title": table.title, "cells": [_cell(cell) for cell in table.cells]}


def _cell(cell: Cell) -> dict[str, Any]:
    finding = cell.published and cell.published.finding
    return {
        "row": cell.row,
        "column": cell.column,
        "unit": cell.unit,
        "published": _value(cell.published.value if cell.published else None),
        "computed": _value(cell.value),
        "stderr": cell.stderr,
        "samples": cell.samples,
        "verdict": cell.verdict.value,
        "correction": _value(cell.published.corrected if cell.published else None),
        "note": cell.note,
        **({"finding": asdict(finding)} if finding else {}),
    }


def _value(value: Value | None) -> dict[str, Any] | None:
    return None if value is None else {"text": value.text, "value": number(value)}


def number(value: Value) -> int | float | None:
    """The number in `value`, unrounded, as JSON can hold it."""
    if value.number is None:
        return None
    if value.number.denominator == 1 or abs(value.number) > sys.float_info.max:
        return round(value.number)
    return float(value.number)
