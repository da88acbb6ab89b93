"""Finding papers and their items, so that no list of them is kept by hand."""

import importlib
import pkgutil
import re
from dataclasses import dataclass, replace

from koblitz_lab._checks import one_of

from ._item import Item

_FIRST_KINDS = ("table", "figure", "algorithm")


@dataclass(frozen=True)
class Paper:
    """A paper, with all of its items or the chosen ones."""

    name: str
    title: str
    citation: str
    items: tuple[Item, ...]

    def id_of(self, item: Item) -> str:
        return f"{self.name}/{item.name}"


def select(*names: str) -> list[Paper]:
    """The papers and items that `names` give, each as PAPER or PAPER/ITEM; with none, all."""
    packages = _packages()
    papers: dict[str, Paper] = {}
    chosen: set[Item] = set()
    for name in names or packages:
        if not isinstance(name, str):
            raise TypeError(f"a paper or an item must be given by name, got {type(name).__name__}")
        paper_name, _, item_name = name.partition("/")
        if one_of(paper_name, "paper", packages) not in papers:
            papers[paper_name] = _load(paper_name, packages[paper_name])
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


def _load(name: str, package_name: str) -> Paper:
    package = importlib.import_module(package_name)
    found = pkgutil.walk_packages(package.__path__, f"{package_name}.")
    items: dict[str, Item] = {}
    for module in [package, *(importlib.import_module(each.name) for each in found)]:
        for value in vars(module).values():
            if isinstance(value, Item) and items.setdefault(value.name, value) is not value:
                raise ValueError(f"{name} has two items named {value.name!r}")
    return Paper(name, package.TITLE, package.CITATION, tuple(sorted(items.values(), key=_order)))


def _order(item: Item) -> tuple[int, str]:
    """Tables, figures, algorithms, then claims; table-2 comes before table-10."""
    kind = item.name.partition("-")[0]
    rank = _FIRST_KINDS.index(kind) if kind in _FIRST_KINDS else len(_FIRST_KINDS)
    return rank, re.sub(r"\d+", lambda number: number[0].zfill(8), item.name)
