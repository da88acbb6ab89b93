"""The paper's tables of α_u = u mod τ^w."""

import csv
import re
import unicodedata
from collections.abc import Mapping
from importlib.resources import files

from koblitz_lab._algebra.ring import ZTau, tau
from koblitz_lab._algebra.tau_digits import window_digits
from koblitz_lab._recoding.registry import recode
from koblitz_lab.papers import Results, Run, item
from koblitz_lab.papers._slips import slip_or_faulty_copy
from koblitz_lab.report import Published, expression
from koblitz_lab.report._value import Value

_RESIDUE, _TNAF, _SCHEME = "u mod τ^w", "τNAF", "from smaller α"
_TERM = re.compile(r"(−?)(\d*)(?:(τ)([²-⁴]?))?(?:α([₀-₉]+))?")

_SECTION_3_4 = {
    1: "1",
    3: "τ² − 1",
    5: "τ² + 1",
    7: "τ³ − 1",
    9: "τ³α₅ + 1",
    11: "−τ²α₅ − 1",
    13: "−τ²α₅ + 1",
    15: "−τ²α₅ − α₅",
}


_TWO_SIGNS = slip_or_faulty_copy(
    "In Table 7 for a = 0, the expressions for α₁₅ and α₁₇ lack their leading minus.",
    "With the table's own α₉₁ and α₉₃, they come to the residues that it gives for u = 55 and 57.",
)

# By w, a, u and column: what should be there, and why.
_ERRATA = {
    (5, 0, 15, _SCHEME): (
        "τ²α₅ − α₅",
        slip_or_faulty_copy(
            "In section 3.4, the expression for α₁₅ has a minus too many.",
            "With α₅ = τ² + 1, the printed −τ²α₅ − α₅ equals τ³ − 1, which is α₇.",
        ),
    ),
    (8, 0, 15, _SCHEME): ("−τ²α₉₃ − α₉₃", _TWO_SIGNS),
    (8, 0, 17, _SCHEME): ("−τ²α₉₃ − α₉₁", _TWO_SIGNS),
    (8, 1, 25, _TNAF): (
        "-1 0 0 1 0 0 1",
        slip_or_faulty_copy(
            "In Table 7 for a = 1, the τNAF for u = 25 must lead with −1.",
            "With a leading 1, the digits do not sum to the residue −6τ − 3 beside them.",
        ),
    ),
}


def _evaluate(text: str, mu: int, alphas: Mapping[int, str]) -> ZTau:
    """A printed sum. Any α in it has the value that the paper prints for that one."""
    total = ZTau(0, 0, mu)
    for term in text.replace(" − ", " + −").split(" + "):
        match = _TERM.fullmatch(term)
        assert match, term
        minus, count, base, power, index = (
            unicodedata.normalize("NFKC", g or "") for g in match.groups()
        )
        value = int(count or 1) * tau(mu) ** (int(power or 1) if base else 0)
        value *= _evaluate(alphas[int(index)], mu, alphas) if index else 1
        total += -value if minus else value
    return total


def _published(
    w: int, a: int, rows: Mapping[int, Mapping[str, str]], alphas: Mapping[int, str]
) -> dict[tuple[str, str], Published]:
    def read(column: str, text: str) -> Value | str:
        if column == _TNAF:
            return f"({text})"
        return expression(text, equals=_evaluate(text, 2 * a - 1, alphas))

    cells = {}
    for u, row in rows.items():
        for column, text in row.items():
            correction, finding = _ERRATA.get((w, a, u, column), (None, None))
            corrected = read(column, correction) if correction else None
            cells[_label(a, u), column] = Published(
                read(column, text), correction=corrected, finding=finding
            )
    return cells


def _appendix(w: int) -> dict[tuple[str, str], Published]:
    text = files(__package__).joinpath("appendix.csv").read_text(encoding="utf-8")
    lines = list(csv.DictReader(text.splitlines()))
    cells: dict[tuple[str, str], Published] = {}
    for a in (0, 1):
        rows = {
            int(line["u"]): {
                _RESIDUE: line["residue"],
                _TNAF: line["tnaf"],
                _SCHEME: line["expression"],
            }
            for line in lines
            if (int(line["w"]), int(line["a"])) == (w, a)
        }
        cells |= _published(w, a, rows, {u: row[_RESIDUE] for u, row in rows.items()})
    return cells


def _label(a: int, u: int) -> str:
    return f"a = {a}, u = {u}"


def _table(w: int) -> Results:
    for a in (0, 1):
        for i, alpha in enumerate(window_digits(w, 2 * a - 1)):
            row, digits = _label(a, 2 * i + 1), recode(alpha, "tnaf").digits
            yield row, _RESIDUE, alpha
            yield row, _TNAF, f"({' '.join(map(str, reversed(digits)))})"
            yield row, _SCHEME, alpha


@item(
    "alphas",
    "Section 3.4: α_u for w = 5",
    published=_published(5, 0, {u: {_SCHEME: e} for u, e in _SECTION_3_4.items()}, _SECTION_3_4),
)
def alphas(run: Run) -> Results:
    """The paper's expressions are evaluated in Z[τ], beside the residues of least norm."""
    for i, alpha in enumerate(window_digits(5, -1)):
        yield _label(0, 2 * i + 1), _SCHEME, alpha


@item("table-5", "Table 5: α_u for w = 7", published=_appendix(7))
def table_5(run: Run) -> Results:
    """The residues of least norm, and their τNAFs from the high end. The paper's expressions are
    evaluated in Z[τ] with its own α."""
    return _table(7)


@item("table-7", "Table 7: α_u for w = 8", published=_appendix(8))
def table_7(run: Run) -> Results:
    """As Table 5. The paper has no Table 6."""
    return _table(8)


@item(
    "tau",
    "Section 1: τ as a complex number",
    published={"a = 0": "(−1 + √−7)/2"},
)
def complex_tau(run: Run) -> Results:
    """The root of τ² − μτ + 2 in the upper half-plane. The paper gives it for its own curve, K-283,
    which has a = 0. The appendix's tables for a = 1 need the other."""
    for a in (0, 1):
        root = tau(2 * a - 1)
        trace = root + root.conjugate()
        yield f"a = {a}", f"({trace} + √{trace * trace - 4 * root.norm()})/2".replace("-", "−")
