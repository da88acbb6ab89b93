import pytest

import koblitz_lab as kl
from koblitz_lab.papers import select
from koblitz_lab.papers.dimitrov_2006 import example, sparser, table_1, theory
from koblitz_lab.papers.dimitrov_2006.weights import NIST_CURVES, PAPER_CURVES

MODULES = {module.__name__ for module in (example, sparser, table_1, theory)}


@pytest.fixture(scope="module")
def tables():
    """The mathematical items; the processor's have tests of their own."""
    (paper,) = select("dimitrov-2006")
    ids = {i.name: paper.id_of(i) for i in paper.items if i.compute.__module__ in MODULES}
    report = kl.reproduce(*ids.values(), quick=True, workers=1)
    return {name: report[item_id].table for name, item_id in ids.items()}


def having(table, verdict):
    return [cell.row for cell in table.cells if cell.verdict == verdict]


def test_every_difference_is_explained(tables):
    assert not [cell for table in tables.values() for cell in table.cells if cell.unexplained]
    differing = {name for name, table in tables.items() if having(table, "differs")}
    assert differing == {"table-1", "table-1-nist", "best-max-b", "alpha"}


def test_the_errata(tables):
    errata = {name: rows for name, table in tables.items() if (rows := having(table, "erratum"))}
    assert {name: len(rows) for name, rows in errata.items()} == {
        "example": 1,
        "algorithm-3": 2,
        "theorem-4": 1,
        "conjecture-1": 1,
    }


@pytest.mark.parametrize(
    ("name", "curves"), [("table-1", PAPER_CURVES), ("table-1-nist", NIST_CURVES)]
)
def test_each_cell_of_table_1_lies_where_its_note_says(tables, name, curves):
    gaps = [gap for curve in curves for gap in table_1.GAPS[curve.m, curve.mu]]
    for cell, gap in zip(tables[name].cells, gaps, strict=True):
        distance = cell.computed.value - float(cell.published.printed)
        assert distance == pytest.approx(gap or 0, abs=4 * cell.stderr + 0.01)


def test_past_the_paper(tables):
    def row(name, label):
        return [cell.computed.value for cell in tables[name].cells if cell.row == label]

    blocking, greedy, table_free, double_base = row("double-base", "b ≤ 6")
    assert blocking > greedy > table_free > double_base
    plain_window, *two_dimensional = row("windows", "4")
    assert max(two_dimensional) < plain_window
