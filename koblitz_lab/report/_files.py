"""The files of a report's folder, by their relative paths."""

from dataclasses import replace
from typing import Any

from koblitz_lab.report._figure import Figure
from koblitz_lab.report._sections import Chapter, Section, StoredFigure


def drawn(section: Section) -> tuple[Section, dict[str, bytes]]:
    """A fresh item with its figures drawn, and the files that only a fresh one can give."""
    files, figures = {}, []
    if section.table.cells:
        files[f"{section.id}.md"] = section.table.to_markdown().encode()
        files[f"{section.id}.tex"] = section.table.to_latex(standalone=True).encode()
        files[f"{section.id}.csv"] = section.table.to_csv().encode()
    for stem, figure in zip(section.figure_stems, section.figures, strict=True):
        if isinstance(figure, Figure):
            files |= {f"{stem}.svg": figure.to_svg().encode(), f"{stem}.pdf": figure.to_pdf()}
        figures.append(StoredFigure(figure.title, figure._pictures()))
    return replace(section, figures=figures), files


def names(section: Section) -> set[str]:
    """All that an item may have."""
    figures = (f"{stem}.{end}" for stem in section.figure_stems for end in ("svg", "pdf"))
    return {*(f"{section.id}.{end}" for end in ("md", "tex", "csv")), *figures}


def paper(chapter: Chapter) -> dict[str, Any]:
    """All that the page shows of it beside the cells. Only a folder's results.json has this."""
    return {
        **{key: getattr(chapter, key) for key in ("id", "title", "citation", "file", "items")},
        "sections": list(map(_section, chapter.sections)),
    }


def _section(section: Section) -> dict[str, Any]:
    figures = [
        {"title": figure.title, "panels": [panel._asdict() for panel in figure._pictures()]}
        for figure in section.figures
    ]
    return {
        **{key: getattr(section, key) for key in ("id", "title", "command", "left_out")},
        **{key: getattr(section.table, key) for key in ("caption", "row_heading")},
        "figures": figures,
    }
