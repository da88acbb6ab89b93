"""The results of a run, and how they join those in a folder."""

import json
import os
import sys
from collections.abc import Sequence
from dataclasses import KW_ONLY, asdict, dataclass, replace
from pathlib import Path
from typing import Any

from koblitz_lab._checks import one_of
from koblitz_lab._stored import stored
from koblitz_lab.report import _files as files
from koblitz_lab.report import _folder as folder
from koblitz_lab.report._cell import Cell
from koblitz_lab.report._display import Displayable
from koblitz_lab.report._machine import Machine, Origin
from koblitz_lab.report._merging import merged
from koblitz_lab.report._reading import read
from koblitz_lab.report._render import html
from koblitz_lab.report._render.layout import tally
from koblitz_lab.report._sections import Chapter, Section


@stored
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
        return [cell for chapter in self.chapters for cell in chapter.cells]

    def __getitem__(self, id: str) -> Section:
        sections = {section.id: section for section in self.sections}
        return sections[one_of(id, "item", sections)]

    def to_text(self) -> str:
        summary = []
        for chapter in self.chapters:
            left_out = sum(1 for each in chapter.sections if each.left_out)
            parts = [tally(chapter.cells), f"items left out: {left_out}" if left_out else ""]
            summary.append(f"{chapter.id}  {', '.join(filter(None, parts))}".strip())
        summary.append(f"Seed {self.seed}; {self.machine.cpu}; {self.machine.backend} back end")
        return "\n\n\n".join([*(each.to_text() for each in self.sections), "\n".join(summary)])

    def to_html(self, *, standalone: bool = False) -> str:
        """A fragment for a notebook, or a whole page."""
        return html.page(self._stamped()) if standalone else html.fragment("report", self)

    def to_dict(self) -> dict[str, Any]:
        """This run's results, as in results.json."""
        items = [
            {"id": each.id, **(asdict(each.origin) if each.origin else {}), **each.table.to_dict()}
            for each in self.sections
            if not each.left_out
        ]
        run = {"version": self.version, "seed": self.seed, "machine": asdict(self.machine)}
        return {"format": 1, **run, "items": items}

    def write(self, out: str | os.PathLike[str], *, overwrite: bool = False) -> Path:
        """Add every format to the report in `out`, and return the path of index.html.

        The folder's other items stay as they are, and so do those of a greater effort, unless
        `overwrite` is set. It changes wholly or not at all.
        """
        path, fresh = Path(out), []
        made: dict[str, tuple[Section, dict[str, bytes]]] = {}
        for chapter in self._stamped().chapters:
            drawn = list(map(files.drawn, chapter.sections))
            made |= {section.id: (section, own) for section, own in drawn}
            file = chapter.file and os.path.relpath(chapter.file, path.resolve())
            fresh.append(replace(chapter, sections=[section for section, _ in drawn], file=file))
        with folder.held(path):
            earlier = read(path)
            chapters, notices = merged(earlier, fresh, path, self.effort, overwrite)
            whole, kept = replace(self, chapters=chapters), set()
            new: dict[str, bytes] = {}
            for section in whole.sections:
                drawn_now, own = made.get(section.id, (None, {}))
                new |= own if section is drawn_now else {}
                kept |= set() if section is drawn_now else files.names(section)
            had = {name for c in earlier for section in c.sections for name in files.names(section)}
            data = whole.to_dict() | {"papers": list(map(files.paper, chapters))}
            results = json.dumps(data, ensure_ascii=False, indent=1, allow_nan=False)
            new["results.json"] = f"{results}\n".encode()

            def exists(name: str) -> bool:
                return name in new or (name in kept and (path / name).is_file())

            new["index.html"] = html.page(whole, exists, os.fspath(out)).encode()
            folder.publish(path, new, remove=had - kept - set(new))
        for notice in notices:
            print(notice, file=sys.stderr)
        return path / "index.html"

    @property
    def _origin(self) -> Origin:
        return Origin(self.version, self.seed, self.effort, self.machine)

    def _stamped(self) -> "Report":
        """The same, with every section saying which run it is from."""
        chapters = [
            replace(c, sections=[replace(s, origin=s.origin or self._origin) for s in c.sections])
            for c in self.chapters
        ]
        return replace(self, chapters=chapters)
