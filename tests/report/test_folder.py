"""A report is written whole or not at all, beside whatever else is in the folder."""

import json
from pathlib import Path

import pytest

from koblitz_lab.report import Drawing, Figure, Section


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def test_every_format_is_written(tmp_path, make_report):
    figure = Figure("Line", Drawing(lambda axes: axes.plot([1, 2])))
    out = tmp_path / "new" / "folder"
    assert make_report(figures=[figure, figure]).write(out) == out / "index.html"
    endings = [".md", ".tex", ".csv", ".svg", ".pdf", "_2.svg", "_2.pdf"]
    assert set(contents(out)) == {"index.html", "results.json"} | {
        f"paper/table-1{ending}" for ending in endings
    }


def test_a_second_report_replaces_the_first_and_keeps_other_files(tmp_path, make_report):
    make_report().write(tmp_path)
    (tmp_path / "paper" / "notes.md").write_text("mine")
    make_report(seed=2).write(tmp_path)
    assert json.loads((tmp_path / "results.json").read_bytes())["seed"] == 2
    assert (tmp_path / "paper" / "notes.md").read_text() == "mine"


@pytest.mark.parametrize("step", range(8))
def test_an_interrupt_at_any_file_leaves_the_earlier_report(
    tmp_path, make_report, table, monkeypatch, step
):
    make_report().write(tmp_path)
    before = contents(tmp_path)
    replace, steps = Path.replace, iter(range(100))

    def interrupted(source, target):
        replace(source, target)
        if next(steps) == step:
            raise KeyboardInterrupt

    monkeypatch.setattr(Path, "replace", interrupted)
    with pytest.raises(KeyboardInterrupt):
        make_report(seed=2, more=[Section("paper/table-2", table)]).write(tmp_path)
    assert contents(tmp_path) == before


@pytest.mark.parametrize("name", ["index.html", "results.json"])
def test_a_file_of_the_users_is_not_written_over(tmp_path, make_report, name):
    (tmp_path / name).write_text("mine")
    with pytest.raises(FileExistsError, match=f"its {name} is not from a report"):
        make_report().write(tmp_path)
    assert contents(tmp_path) == {name: b"mine"}


def test_files_stay_inside_the_folder(tmp_path, make_report, table):
    with pytest.raises(ValueError, match="inside its folder"):
        make_report(more=[Section("../outside", table)]).write(tmp_path / "out")
    assert contents(tmp_path) == {}
