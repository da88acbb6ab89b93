"""What the formats for people share: the place of units, numbered notes, and marks."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from koblitz_lab.report._cell import Cell, Verdict
from koblitz_lab.report._grid import Grid
from koblitz_lab.report._value import places_for, show

_Item = TypeVar("_Item")

MARKS = {
    Verdict.MATCHES: "✓",
    Verdict.WITHIN_ERROR: "≈",
    Verdict.REMEASURED: "↻",
    Verdict.ERRATUM: "!",
    Verdict.DIFFERS: "≠",
    Verdict.NEW: "+",
}
MEANINGS = {
    Verdict.MATCHES: "exact, and equal to the printed digits",
    Verdict.WITHIN_ERROR: "sampled, and within the paper's rounding plus four standard errors",
    Verdict.REMEASURED: "bound to a machine or a vendor's tool, and measured again here",
    Verdict.ERRATUM: "false on the paper's own definitions; the note gives the evidence",
    Verdict.DIFFERS: "not reproduced; the note says what was tried",
    Verdict.NEW: "beyond the paper: nothing published to compare with",
}


@dataclass(frozen=True)
class Entry:
    """A cell in words. At a gap in the table, all of it is empty."""

    published: str = ""
    computed: str = ""
    error: str = ""
    verdict: Verdict | None = None
    note: int | None = None


@dataclass(frozen=True)
class Column:
    heading: str
    entries: list[Entry]
    compared: bool  # has published figures
    numeric: bool

    @property
    def marked(self) -> bool:
        return any(entry.verdict or entry.note for entry in self.entries)


@dataclass(frozen=True)
class Strip:
    """One column of plain text."""

    heading: str
    texts: list[str]
    right: bool = False

    @property
    def width(self) -> int:
        return max(map(len, [self.heading, *self.texts]))


@dataclass(frozen=True)
class Group:
    """The strips that stand for one column of the table, and that stay together."""

    heading: str
    strips: list[Strip]

    @property
    def width(self) -> int:
        return max(len(self.heading) + 2, sum(strip.width + 2 for strip in self.strips))


class Layout:
    """A table put into words, ready for any format."""

    def __init__(self, table: Grid) -> None:
        self.compared = any(cell.published for cell in table.cells)
        self.notes: dict[str, int] = {}
        self._table = table
        rows, columns = table.rows, table.columns

        # A unit is said once, in the widest place where it holds.
        by_column = {c: shared_unit(table.get(r, c) for r in rows) for c in columns}
        by_row = {r: shared_unit(table.get(r, c) for c in columns) for r in rows}
        self._unit = shared_unit(table.cells) if len(columns) > 1 else None
        if self._unit:
            by_column, by_row = {}, {}
        elif all(cell.unit == by_column[cell.column] for cell in table.cells):
            by_row = {}
        elif all(cell.unit == by_row[cell.row] for cell in table.cells):
            by_column = {}
        else:
            by_row = {}

        entries = {
            (r, c): self._entry(table.get(r, c), self._unit or by_column.get(c) or by_row.get(r))
            for r in rows
            for c in columns
        }
        self.labels = Strip(table.row_heading, [_with_unit(r, by_row.get(r)) for r in rows])
        self.columns = []
        for c in columns:
            cells = [cell for cell in table.cells if cell.column == c]
            self.columns.append(
                Column(
                    _with_unit(c, by_column.get(c)),
                    [entries[r, c] for r in rows],
                    compared=any(cell.published for cell in cells),
                    numeric=all(cell.value.number is not None for cell in cells if cell.value),
                )
            )

    @property
    def remarks(self) -> str:
        """The unit and the sample sizes, where they belong to the whole table."""
        remarks = [f"Unit: {self._unit}."] if self._unit else []
        if sizes := sorted({cell.samples for cell in self._table.cells if cell.samples}):
            span = f"{sizes[0]:,}" if len(sizes) == 1 else f"{sizes[0]:,} to {sizes[-1]:,}"
            remarks.append(f"± is one standard error, from {span} samples.")
        return " ".join(remarks)

    @property
    def footer(self) -> list[str]:
        """The lines under a table of text: the score, the remarks and the notes."""
        lines = [tally(self._table.cells) if self.compared else "", self.remarks]
        lines += [f"[{number}] {note}" for note, number in self.notes.items()]
        return [line for line in lines if line]

    def groups(self) -> list[Group]:
        return [self._group(column) for column in self.columns]

    def blocks(self, width: int) -> list[list[Group]]:
        """The columns, cut into runs that each start with the row labels and fit `width`."""
        groups = self.groups()
        cut = runs(groups, [group.width for group in groups], width - self.labels.width)
        return [[Group("", [self.labels]), *run] for run in cut]

    def _group(self, column: Column) -> Group:
        entries = column.entries
        computed = [f"{entry.computed} {entry.error}".strip() for entry in entries]
        marks = [_mark(entry) for entry in entries]
        strips = [Strip("here" if self.compared else column.heading, computed, column.numeric)]
        if column.compared:
            strips.insert(0, Strip("paper", [entry.published for entry in entries], column.numeric))
        if any(marks):
            strips.append(Strip("", marks))
        return Group(column.heading if self.compared else "", strips)

    def _entry(self, cell: Cell | None, unit_said: str | None) -> Entry:
        if cell is None:
            return Entry()
        unit = f" {cell.unit}" if cell.unit and not unit_said else ""
        note, number = self._note(cell), None
        if note:
            number = self.notes.setdefault(note, len(self.notes) + 1)
        return Entry(
            published=cell.published.value.text + unit if cell.published else "",
            computed=cell.value.text + unit if cell.value else "—",
            error=_error(cell),
            verdict=cell.verdict if self.compared else None,
            note=number,
        )

    def _note(self, cell: Cell) -> str | None:
        """A plain note on one figure starts with its correction. A finding says that itself."""
        figure = cell.published
        if not figure or not figure.corrected or figure.finding:
            return cell.note
        printed = {
            c.published.value.text for c in self._table.cells if c.published and c.note == cell.note
        }
        if len(printed) > 1 or printed & {"yes", "no"}:
            return cell.note
        return f"{figure.value.text} should read {figure.corrected.text}. {cell.note}"


def runs(items: Sequence[_Item], widths: Sequence[float], room: float) -> list[list[_Item]]:
    """The items in order, with as many in each run as fit the room, and at least one."""
    found: list[list[_Item]] = []
    left = 0.0
    for item, width in zip(items, widths, strict=True):
        if not found or width > left:
            found.append([])
            left = room
        found[-1].append(item)
        left -= width
    return found


def counts(cells: Sequence[Cell]) -> list[tuple[Verdict, int, str]]:
    """Each verdict's count, and a remark on it. Errata count by findings, and the rest by cells."""
    score = Counter(cell.verdict for cell in cells)
    shown = {**score, Verdict.ERRATUM: len({cell.finding for cell in cells} - {None})}
    return [
        (v, shown[v], "" if shown[v] == score[v] else f" (in {score[v]} cells)")
        for v in Verdict
        if score[v]
    ]


def tally(cells: Sequence[Cell]) -> str:
    """A score in one line, which is also the key to the marks."""
    return ", ".join(f"{MARKS[v]} {v}: {count}{remark}" for v, count, remark in counts(cells))


def one_line(text: str) -> str:
    """`text` without line breaks or control characters, which would break a grid."""
    return " ".join("".join(c if c.isprintable() else " " for c in text).split())


def shared_unit(cells: Iterable[Cell | None]) -> str | None:
    units = {cell.unit for cell in cells if cell}
    return units.pop() if len(units) == 1 else None


def _with_unit(label: str, unit: str | None) -> str:
    return f"{label} ({unit})" if unit and unit != label else label


def _mark(entry: Entry) -> str:
    mark = MARKS[entry.verdict] if entry.verdict else ""
    return f"{mark} [{entry.note}]".strip() if entry.note else mark


def _error(cell: Cell) -> str:
    if not cell.stderr or not cell.value:
        return ""
    places = max(cell.value.places or 0, places_for(cell.stderr, 1))
    return f"± {show(cell.stderr, places=places).text}"
