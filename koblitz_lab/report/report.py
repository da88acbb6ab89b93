"""A report: a chapter for each paper, and a section for each of its items."""

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from pathlib import Path
from typing import Any

from koblitz_lab._checks import one_of

from . import folder
from .cell import Cell, Verdict
from .display import Displayable
from .figure import Figure
from .machine import Machine
from .render import files, html, json, terminal
from .table import Table


@dataclass(frozen=True, repr=False)
class Section(Displayable):
    """One item: its table and figures, or the reason that it was `left_out`."""

    id: str  # "paper/item", which is also the path of its files
    table: Table
    _: KW_ONLY
    figures: Sequence[Figure] = ()
    command: str = ""
    left_out: str | None = None

    @property
    def title(self) -> str:
        return self.table.title

    @property
    def score(self) -> Counter[Verdict]:
        """How many cells have each verdict."""
        return Counter(cell.verdict for cell in self.table.cells)

    def to_text(self) -> str:
        return terminal.section(self)

    def to_html(self) -> str:
        return html.section(self)


@dataclass(frozen=True)
class Chapter:
    """The sections of one paper."""

    id: str
    title: str
    citation: str
    sections: Sequence[Section]

    @property
    def score(self) -> Counter[Verdict]:
        """How many cells have each verdict."""
        return sum((section.score for section in self.sections), Counter())


@dataclass(frozen=True, repr=False)
class Report(Displayable):
    """The results of one run. ``report["dimitrov-2006/table-1"]`` is a section."""

    chapters: Sequence[Chapter]
    _: KW_ONLY
    version: str
    seed: int
    machine: Machine
    effort: str = "default"

    @property
    def sections(self) -> list[Section]:
        return [section for chapter in self.chapters for section in chapter.sections]

    @property
    def cells(self) -> list[Cell]:
        return [cell for section in self.sections for cell in section.table.cells]

    def __getitem__(self, id: str) -> Section:
        sections = {section.id: section for section in self.sections}
        return sections[one_of(id, "item", sections)]

    def to_text(self) -> str:
        return terminal.report(self)

    def to_html(self, *, standalone: bool = False) -> str:
        """A fragment for a notebook, or the whole of index.html."""
        return html.page(self) if standalone else html.report(self)

    def to_dict(self) -> dict[str, Any]:
        """The contents of results.json."""
        return json.report(self)

    def write(self, out: str | os.PathLike[str]) -> Path:
        """Write every format under `out`, all or nothing, and return the path of index.html."""
        folder.publish(Path(out), files.report(self))
        return Path(out, "index.html")
