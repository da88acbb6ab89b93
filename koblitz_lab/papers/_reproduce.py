"""Running the chosen items and gathering them into a report."""

import os
import shlex
import sys
from contextlib import ExitStack, nullcontext
from pathlib import Path

import joblib

from koblitz_lab._checks import integer_in
from koblitz_lab._jobs.checkpoints import resumable
from koblitz_lab._jobs.cluster import connect
from koblitz_lab._jobs.processes import shared_workers
from koblitz_lab._native.backends import backend
from koblitz_lab._progress import progress
from koblitz_lab._version import __version__
from koblitz_lab.report import Chapter, Machine, Origin, Report, Section, cpu_name
from koblitz_lab.report._folder import prepare
from koblitz_lab.report._merging import is_same_paper
from koblitz_lab.report._reading import read

from ._catalogue import Paper, select
from ._item import Item
from ._run import LeftOut, Run

_Folder = str | os.PathLike[str] | None


@shared_workers()
def reproduce(
    *names: str | os.PathLike[str],
    quick: bool = False,
    full: bool = False,
    seed: int = 1,
    workers: int | None = None,
    scheduler: str | None = None,
    out: str | os.PathLike[str] | None = None,
    overwrite: bool = False,
) -> Report:
    """Compute the papers' tables and figures again, and set them beside the published ones.

    Each name is a paper ("dimitrov-2006"), an item ("dimitrov-2006/table-1") or the file of a paper
    of your own ("./my_paper.py"); none means all. `quick` takes small samples, and `full` the
    papers' own. Sampling runs on `workers` processes (one for each core by default) or on the Dask
    cluster at `scheduler`. With `out`, the items are also added to the report in that folder; one
    of a greater effort stays there, unless `overwrite` is set. An interrupted `full` run resumes
    when it is called again.
    """
    if quick and full:
        raise ValueError("choose quick or full, not both")
    run = Run(
        seed=integer_in(seed, "seed", 0, 2**64 - 1),
        effort="quick" if quick else "full" if full else "default",
        workers=joblib.cpu_count() if workers is None else integer_in(workers, "workers", 1),
        scheduler=scheduler,
    )
    papers = select(*names)
    machine = Machine(cpu_name(), backend())
    if out is not None:
        prepare(Path(out))
        earlier = {chapter.id: chapter for chapter in read(Path(out))}
        for paper in papers:  # a damaged report, or another paper's, is an error before the work
            if paper.name in earlier:
                is_same_paper(earlier[paper.name], paper.chapter(), Path(out), overwrite)
    if scheduler is not None:
        connect(scheduler).close()  # so that a wrong address is an error now, not minutes in
    ids = [paper.id_of(item) for paper in papers for item in paper.items]
    with resumable((ids, run.seed)) if full or scheduler is not None else nullcontext():
        chapters = _chapters(papers, run, Origin(__version__, run.seed, run.effort, machine), out)
        report = Report(
            chapters, version=__version__, seed=run.seed, machine=machine, effort=run.effort
        )
        if out is not None:
            with ExitStack() as stack:  # a user's drawing runs only now
                for paper in papers:
                    stack.enter_context(paper.running())
                report.write(out, overwrite=overwrite)
    return report


def _chapters(papers: list[Paper], run: Run, origin: Origin, out: _Folder) -> list[Chapter]:
    chapters = []
    total = sum(len(paper.items) for paper in papers)
    with progress(total=total, unit="item") as bar:
        for paper in papers:
            sections = []
            for item in paper.items:
                bar.set_description(paper.id_of(item))
                sections.append(_section(paper, item, run, origin, out))
                if warning := _warning(sections[-1]):
                    bar.write(warning, file=sys.stderr)
                bar.update()
            chapters.append(paper.chapter(sections))
    return chapters


def _section(paper: Paper, item: Item, run: Run, origin: Origin, out: _Folder) -> Section:
    id = paper.id_of(item)
    effort = "full" if item.full_only else run.effort
    flag = "" if effort == "default" else f" --{effort}"
    command = f"koblitz-lab reproduce {paper.argument_for(item)}{flag} --seed {run.seed}"
    command += "" if out is None else f" --out {shlex.quote(os.fspath(out))}"
    try:
        with paper.running(item.line):
            table, figures = item.evaluate(run)
    except LeftOut as reason:
        return Section(id, item.table(), command=command, left_out=str(reason) or "no reason given")
    except Exception as error:
        error.add_note(f"while computing {id}")
        raise
    return Section(id, table, figures=figures, command=command, origin=origin)


def _warning(section: Section) -> str | None:
    if section.left_out:
        return f"{section.id} is left out: {section.left_out}"
    if cells := [cell for cell in section.table.cells if cell.unexplained]:
        more = f", and {len(cells) - 1} more" if len(cells) > 1 else ""
        return (
            f"{section.id} differs without explanation at {cells[0].row}, {cells[0].column}{more}"
        )
    return None
