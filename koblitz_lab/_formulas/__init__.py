"""Point formulas as data: one text is run, counted, typeset and proved."""

from koblitz_lab._formulas.catalogue import formula, formulas
from koblitz_lab._formulas.definition import Formula
from koblitz_lab._formulas.direct import direct_formula
from koblitz_lab._formulas.loading import formula_files, load_formula
from koblitz_lab._formulas.text.cost import Cost

__all__ = [
    "Cost",
    "Formula",
    "direct_formula",
    "formula",
    "formula_files",
    "formulas",
    "load_formula",
]
