"""The files of a report's folder."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ..report import Report, Section


def report(report: Report) -> dict[str, bytes]:
    """Each file's contents by its relative path, with the two that stand for the whole last."""
    files: dict[str, bytes] = {}
    for each in report.sections:
        files |= _section(each)
    results = json.dumps(report.to_dict(), ensure_ascii=False, indent=1, allow_nan=False)
    files["results.json"] = f"{results}\n".encode()
    files["index.html"] = report.to_html(standalone=True).encode()
    return files


def _section(section: Section) -> dict[str, bytes]:
    files = {}
    if section.table.cells:
        files[f"{section.id}.md"] = section.table.to_markdown().encode()
        files[f"{section.id}.tex"] = section.table.to_latex(standalone=True).encode()
        files[f"{section.id}.csv"] = section.table.to_csv().encode()
    for number, figure in enumerate(section.figures, start=1):
        stem = section.id if number == 1 else f"{section.id}_{number}"
        files[f"{stem}.svg"] = figure.to_svg().encode()
        files[f"{stem}.pdf"] = figure.to_pdf()
    return files
