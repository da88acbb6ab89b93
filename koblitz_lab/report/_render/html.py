"""HTML that needs no network and no script: index.html, and fragments for notebooks.

Jupyter strips the style sheet from a notebook that it does not trust. So whatever keeps two
figures apart is markup, and a table too wide for its place goes on in a further block.
"""

import base64
import shlex
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING

from koblitz_lab.report._cell import Verdict
from koblitz_lab.report._render.layout import MARKS, MEANINGS, Column, Layout, counts, runs

if TYPE_CHECKING:
    import jinja2


# Widths, in digits of a wide font, that a window of 1,280 pixels has room for.
_PAGE_WIDTH, _NOTEBOOK_WIDTH = 134, 102
_PADDING = 1.7
_MOST_UNBROKEN = 16


def page(report: object, exists: Callable[[str], bool] = lambda name: False, out: str = "") -> str:
    """`out` is the page's folder, which its commands name."""
    template = _templates().get_template("page.html")
    return template.render(report=report, exists=exists, out=out and shlex.quote(out))


def fragment(macro: str, subject: object) -> str:
    """The subject, as that macro of parts.html shows it."""
    return _templates().get_template("fragment.html").render(macro=macro, subject=subject)


@cache
def _templates() -> "jinja2.Environment":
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
        counts=counts,
        base64=lambda picture: base64.b64encode(picture.encode()).decode(),
        layout_of=Layout,
        noteworthy_rows=_noteworthy_rows,
        blocks=_blocks,
        most_unbroken=_MOST_UNBROKEN,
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


def _blocks(layout: Layout, on_page: bool) -> list[list[Column]]:
    """The columns, in the fewest runs that fit beside the row labels, and those of even width."""
    room = (_PAGE_WIDTH if on_page else _NOTEBOOK_WIDTH) - _width(
        layout.labels.heading, layout.labels.texts
    )
    widths = [_column_width(column, layout.compared) for column in layout.columns]
    fewest = runs(layout.columns, widths, room)
    narrower = (runs(layout.columns, widths, limit) for limit in range(int(room)))
    return next((blocks for blocks in narrower if len(blocks) == len(fewest)), fewest)


def _column_width(column: Column, compared: bool) -> float:
    entries = column.entries
    here = [text for entry in entries for text in (entry.computed, entry.error)]
    width = _width("here" if compared else column.heading, here)
    if column.compared:
        width += _width("paper", [entry.published for entry in entries])
    if column.marked:
        width += 2 + max(len(str(entry.note or "")) for entry in entries)
    return max(width, _width(column.heading, []))


def _width(heading: str, texts: list[str]) -> float:
    """The least that these take, where a heading wraps at any space and a long text anywhere."""
    words = [1.1 * len(word) for word in heading.split()]
    return _PADDING + max([0, *words, *(min(len(text), _MOST_UNBROKEN) for text in texts)])
