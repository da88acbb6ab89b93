"""Finding papers and their items, so that no list of them is kept by hand."""

import importlib
import os
import pkgutil
import re
import shlex
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from koblitz_lab._checks import one_of
from koblitz_lab.report import Chapter, Section

from ._item import Item
from ._own_file import OwnFile

_FIRST_KINDS = ("table", "figure", "algorithm")
_FILE = re.compile(r"(.*\.py)(?:/([^/]*))?", re.S)


@dataclass(frozen=True)
class Paper:
    """A paper, with all of its items or the chosen ones."""

    name: str
    title: str
    citation: str
    items: tuple[Item, ...]
    own: OwnFile | None = None
    all_items: tuple[Item, ...] = ()

    @property
    def file(self) -> str | None:
        """Of a user's own, as it was given."""
        return self.own.file if self.own else None

    def chapter(self, sections: Sequence[Section] = ()) -> Chapter:
        items = list(map(self.id_of, self.all_items))
        file = self.file and os.path.realpath(self.file)
        return Chapter(self.name, self.title, self.citation, sections, items=items, file=file)

    def id_of(self, item: Item) -> str:
        return f"{self.name}/{item.name}"

    def argument_for(self, item: Item) -> str:
        """What names the item on the command line."""
        return shlex.quote(f"{self.file or self.name}/{item.name}")

    def running(self, line: int | None = None) -> AbstractContextManager[None]:
        """A user's own file finds its modules, and an error in it is reported with its line."""
        return self.own.running(line) if self.own else nullcontext()


def select(*names: str | os.PathLike[str]) -> list[Paper]:
    """The papers and items that `names` give, each as PAPER or PAPER/ITEM; with none, all.

    A PAPER that ends in .py is a user's own file.
    """
    packages = _packages()
    papers: dict[str, Paper] = {}
    chosen: set[Item] = set()
    for given in names or packages:
        name = os.fspath(given) if isinstance(given, os.PathLike) else given
        if not isinstance(name, str):
            raise TypeError(f"a paper or an item must be given by name, got {type(name).__name__}")
        if match := _FILE.fullmatch(name):
            file, item_name = match.groups()
            paper_name = re.sub(r"[\W_]+", "-", Path(file).stem)
            if paper_name not in papers and paper_name not in packages:
                own = OwnFile(file)
                papers[paper_name] = _paper(paper_name, [own.names], own)
            taken_by = papers[paper_name].file if paper_name in papers else None
            if not taken_by or not Path(taken_by).samefile(file):
                raise ValueError(f"another paper is named {paper_name} already; rename {file}")
        else:
            paper_name, _, item_name = name.partition("/")
            if one_of(paper_name, "paper", packages) not in papers:
                papers[paper_name] = _paper(paper_name, _modules(packages[paper_name]))
        items = {item.name: item for item in papers[paper_name].items}
        if item_name:
            chosen.add(items[one_of(item_name, f"{paper_name} item", items)])
        else:
            chosen.update(items.values())
    return [
        replace(paper, items=tuple(item for item in paper.items if item in chosen))
        for paper in papers.values()
    ]


def _packages() -> dict[str, str]:
    """Each paper's package by its name. Nothing is imported until a paper is chosen."""
    root = importlib.import_module(__package__)
    return {
        module.name.replace("_", "-"): f"{root.__name__}.{module.name}"
        for module in pkgutil.iter_modules(root.__path__)
        if module.ispkg and not module.name.startswith("_")
    }


def _modules(package_name: str) -> list[Mapping[str, Any]]:
    package = importlib.import_module(package_name)
    found = pkgutil.walk_packages(package.__path__, f"{package_name}.")
    return [vars(package), *(vars(importlib.import_module(each.name)) for each in found)]


def _paper(name: str, modules: list[Mapping[str, Any]], own: OwnFile | None = None) -> Paper:
    """From the names in its modules, of which the first has the title."""
    file = own and own.file
    for constant in ("TITLE", "CITATION"):
        if not isinstance(modules[0].get(constant), str):
            raise ValueError(f'{file or name} must set {constant} = "...", as text')
    items: dict[str, Item] = {}
    for value in (value for module in modules for value in module.values()):
        if isinstance(value, Item) and items.setdefault(value.name, value) is not value:
            where = f"{file}, line {value.line}: the paper" if file else name
            raise ValueError(f"{where} has two items named {value.name!r}")
    if not items:
        raise ValueError(f"{file or name} has no item: put @item(name, title) above a function")
    ordered = tuple(sorted(items.values(), key=_order))
    return Paper(name, modules[0]["TITLE"], modules[0]["CITATION"], ordered, own, ordered)


def _order(item: Item) -> tuple[int, str]:
    """Tables, figures, algorithms, then claims; table-2 comes before table-10."""
    kind = item.name.partition("-")[0]
    rank = _FIRST_KINDS.index(kind) if kind in _FIRST_KINDS else len(_FIRST_KINDS)
    return rank, re.sub(r"\d+", lambda number: number[0].zfill(8), item.name)
