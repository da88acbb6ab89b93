"""The data of results.json, format 1."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Any

from ..cell import Cell
from ..value import Value

if TYPE_CHECKING:
    from ..report import Report
    from ..table import Table


def report(report: Report) -> dict[str, Any]:
    return {
        "format": 1,
        "version": report.version,
        "seed": report.seed,
        "machine": {"cpu": report.machine.cpu, "backend": report.machine.backend},
        "items": [{"id": s.id, **table(s.table)} for s in report.sections if not s.left_out],
    }


def table(table: Table) -> dict[str, Any]:
    return {"title": table.title, "cells": [_cell(cell) for cell in table.cells]}


def _cell(cell: Cell) -> dict[str, Any]:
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
