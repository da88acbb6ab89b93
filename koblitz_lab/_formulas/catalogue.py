"""The built-in formulas. Each is a file data/NAME.toml that holds the arguments of `Formula`."""

import tomllib
from functools import cache
from pathlib import Path

from koblitz_lab._checks import one_of
from koblitz_lab._formulas.definition import Formula


def formulas() -> list[str]:
    """The names that `formula` takes."""
    return sorted(_files())


def formula(name: str) -> Formula:
    """The built-in formula of that name, such as "lopez-dahab/mixed-add"."""
    return _load(one_of(name, "formula", formulas()))


@cache
def _load(name: str) -> Formula:
    return Formula(name=name, **tomllib.loads(_files()[name].read_text(encoding="utf-8")))


@cache
def _files() -> dict[str, Path]:
    files = Path(__file__).parent.glob("data/*/*.toml")
    return {f"{file.parent.name}/{file.stem}": file for file in files}
