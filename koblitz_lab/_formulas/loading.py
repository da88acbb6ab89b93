"""Formulas from files in the format of the Explicit-Formulas Database."""

import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from koblitz_lab._checks import one_of
from koblitz_lab._formulas.definition import Formula, with_assumptions
from koblitz_lab._formulas.text.assumption import read_assumption
from koblitz_lab._formulas.text.claim import Claim
from koblitz_lab._formulas.text.database import KeywordFile, read_system
from koblitz_lab._formulas.text.syntax import with_product_signs

_OPERATIONS = {
    "addition": "add",
    "doubling": "double",
    "tripling": "triple",
    "scaling": "scale",
    "diffadd": "diffadd",
    "ladder": "ladder",
    "negation": "negate",
    "frobenius": "frobenius",
}
_KEYWORDS = ("source", "parameter", "assume", "appliesto", "unified", "compute")


def load_formula(path: str | os.PathLike[str], *, assume: Iterable[str] = ()) -> Formula:
    """The formula in the file SHAPE/SYSTEM/OPERATION/NAME, in the format of the Explicit-Formulas
    Database. Its system is in SHAPE/SYSTEM/variables, and its shape in SHAPE/coordinates.

    `assume` adds to the file's assumptions, as in `["d is not a square"]`.
    """
    if not isinstance(path, str | os.PathLike):
        raise TypeError(f"the path of a formula must be a string, got {type(path).__name__}")
    if Path(path).is_dir():
        raise ValueError(f"{path} is a folder; a formula is a file SHAPE/SYSTEM/OPERATION/NAME")
    file = KeywordFile(Path(path), _KEYWORDS)
    file.require("compute")
    whole = Path(os.path.abspath(path))  # noqa: PTH100 - a link keeps the folders that it is in
    system = read_system(whole.parent.parent)
    with file.at():
        computes = _OPERATIONS[one_of(whole.parent.name, "folder of an operation", _OPERATIONS)]
        claim = Claim(computes, system.name, system.shape.field, None, loaded=system)
    own = file.declared("parameter", claim.inputs)
    claim = replace(claim, own_parameters=tuple(p for p in own if p not in claim.parameters))
    assumptions = file.parsed("assume", (*claim.inputs, *claim.parameters), read_assumption)

    # Each statement keeps its line, so that errors name the file's own.
    statements = {number: with_product_signs(rest) for number, rest in file.lines["compute"]}
    text = "\n".join(statements.get(number, "") for number in range(1, max(statements) + 1))
    formula = Formula.__new__(Formula)
    with file.at():
        claim = with_assumptions(claim.assuming(*assumptions), assume, text)
        formula._define(text, claim, "/".join(whole.parts[-4:]), file.text("source") or None)
    return formula


def formula_files(folder: Path) -> list[Path]:
    """The files below `folder` that lie where a formula does, but for hidden ones."""

    def is_formula(file: Path) -> bool:
        place = Path(os.path.abspath(file)).parent  # noqa: PTH100
        return place.name in _OPERATIONS or (place.parent / "variables").is_file()

    return sorted(file for file in folder.rglob("[!.]*") if file.is_file() and is_formula(file))
