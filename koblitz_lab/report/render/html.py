"""HTML that needs no network and no script: index.html, and fragments for notebooks."""

from __future__ import annotations

import base64
from functools import cache
from typing import TYPE_CHECKING

from ..cell import Verdict
from .layout import MARKS, MEANINGS, Layout

if TYPE_CHECKING:
    import jinja2

    from ..figure import Figure
    from ..report import Report, Section
    from ..table import Table


def page(report: Report) -> str:
    return _templates().get_template("page.html").render(report=report)


def report(report: Report) -> str:
    return _fragment("report", report)


def section(section: Section) -> str:
    return _fragment("section", section)


def table(table: Table) -> str:
    return _fragment("titled_table", table)


def figure(figure: Figure) -> str:
    return _fragment("figure", figure)


def _fragment(macro: str, subject: object) -> str:
    return _templates().get_template("fragment.html").render(macro=macro, subject=subject)


@cache
def _templates() -> jinja2.Environment:
    from importlib.resources import files

    import jinja2

    folder = files(__package__) / "templates"
    templates = jinja2.Environment(
        loader=jinja2.FunctionLoader(lambda name: (folder / name).read_text(encoding="utf-8")),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals.update(
        verdicts=list(Verdict),
        marks=MARKS,
        meanings=MEANINGS,
        layout_of=Layout,
        noteworthy_rows=_noteworthy_rows,
        panel_images=_panel_images,
    )
    return templates


def _noteworthy_rows(layout: Layout) -> list[int]:
    """The rows of a long table to show while the rest is folded: the first few, and all faults."""
    faults = (Verdict.ERRATUM, Verdict.DIFFERS)
    return [
        row
        for row in range(len(layout.labels.texts))
        if row < 5 or any(column.entries[row].verdict in faults for column in layout.columns)
    ]


def _panel_images(figure: Figure) -> list[tuple[str, str]]:
    """A description and an address for each panel: apart, they can stack on a narrow screen."""
    from . import plot

    images = []
    for panel in figure.panels:
        encoded = base64.b64encode(plot.export(figure, "svg", panel)).decode()
        images.append((panel.title or figure.title, f"data:image/svg+xml;base64,{encoded}"))
    return images
