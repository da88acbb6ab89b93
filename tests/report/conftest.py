import pytest

from koblitz_lab.report import Cell, Chapter, Machine, Published, Report, Sampled, Section, Table


@pytest.fixture
def table():
    cell = Cell("K-163", "τNAF", Sampled(54.2682, 0.049, 5000), Published("54.25"), "additions")
    return Table("Additions", [cell], row_heading="curve")


@pytest.fixture
def make_report(table):
    def make(*, seed=1, figures=(), more=()):
        first = Section("paper/table-1", table, figures=figures, command="remake table-1")
        chapter = Chapter("paper", "A paper", "A. Author, 2006", [first, *more])
        return Report([chapter], version="1.0", seed=seed, machine=Machine("Z80", "portable"))

    return make
