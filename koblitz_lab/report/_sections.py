"""The parts of a report: a chapter for each paper, and a section for each of its items."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass

from koblitz_lab._stored import stored
from koblitz_lab.report._cell import Cell, Verdict
from koblitz_lab.report._display import Displayable
from koblitz_lab.report._figure import Figure
from koblitz_lab.report._finding import Finding
from koblitz_lab.report._machine import Origin
from koblitz_lab.report._panels import Picture
from koblitz_lab.report._render import html, terminal
from koblitz_lab.report._render.layout import one_line
from koblitz_lab.report._table import Table


@dataclass(frozen=True)
class StoredFigure:
    """A figure that is drawn already."""

    title: str
    pictures: Sequence[Picture]

    def _pictures(self) -> Sequence[Picture]:
        return self.pictures


@stored
@dataclass(frozen=True, repr=False)
class Section(Displayable):
    """One item: its table and figures, or the reason that it was `left_out`."""

    id: str  # "paper/item", which is also the path of its files
    table: Table
    _: KW_ONLY
    figures: Sequence[Figure | StoredFigure] = ()
    command: str = ""
    left_out: str | None = None
    origin: Origin | None = None  # without one, it is the report's

    @property
    def title(self) -> str:
        return self.table.title

    @property
    def score(self) -> Counter[Verdict]:
        """How many cells have each verdict."""
        return Counter(cell.verdict for cell in self.table.cells)

    @property
    def figure_stems(self) -> list[str]:
        """The path of each figure's files, less their ending."""
        return [f"{self.id}_{n + 1}" if n else self.id for n in range(len(self.figures))]

    def to_text(self) -> str:
        return terminal.paragraphs(
            terminal.table(self.table, f"{self.id}: {self.title}"),
            one_line(f"Left out: {self.left_out}") if self.left_out else "",
            "\n".join(one_line(f"Figure: {figure.title}") for figure in self.figures),
        )

    def to_html(self) -> str:
        return html.fragment("section", self)


@stored
@dataclass(frozen=True)
class Chapter:
    """The sections of one paper. `items` are the ids of all that it has, in this report or not."""

    id: str
    title: str
    citation: str
    sections: Sequence[Section]
    _: KW_ONLY
    items: Sequence[str] | None = None
    file: str | None = None  # of a user's own; in a folder, the way from there

    def is_withdrawn(self, id: str) -> bool:
        return self.items is not None and id not in self.items

    @property
    def results(self) -> list[Section]:
        """The sections that count: those that were computed, and that the paper still has."""
        return [s for s in self.sections if not s.left_out and not self.is_withdrawn(s.id)]

    @property
    def cells(self) -> list[Cell]:
        return [cell for section in self.results for cell in section.table.cells]

    @property
    def score(self) -> Counter[Verdict]:
        """How many cells have each verdict."""
        return Counter(cell.verdict for cell in self.cells)

    @property
    def findings(self) -> dict[Finding, list[str]]:
        """Each erratum once, with the items that show it. Those that change a result come first."""
        places: dict[Finding, list[str]] = {}
        for section in self.results:
            for finding in dict.fromkeys(cell.finding for cell in section.table.cells):
                if finding:
                    places.setdefault(finding, []).append(section.id)
        return dict(sorted(places.items(), key=lambda entry: not entry[0].changes_result))
