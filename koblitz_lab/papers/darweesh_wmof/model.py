"""Section 3.3: Algorithm 3.2, its mean cost, and the improvement that follows from that."""

from fractions import Fraction
from random import Random
from typing import Any

import sympy

from koblitz_lab._curves.point import Point
from koblitz_lab._methods.batches import multiply_many
from koblitz_lab._methods.registry import multiply
from koblitz_lab._native.counting import counting
from koblitz_lab.papers import Results, Run, grid, item
from koblitz_lab.papers._statistics import mean_of
from koblitz_lab.papers.darweesh_wmof import costs
from koblitz_lab.papers.darweesh_wmof.costs import CHEAP_SQUARING, r, shown, symbolic, w
from koblitz_lab.recoding.registry import recode
from koblitz_lab.report import Computed, Published

_UNITS = ["M", "S", "I"]
_SAMPLED_WIDTHS = (4, 5)
_EXTRA_BITS = 300


def operations(k: int, point: Point, **options: Any) -> list[int]:
    """The M, S and I of one product."""
    with counting() as cost:
        multiply(k, point, **options)
    return [getattr(cost, unit) for unit in _UNITS]


@item(
    "algorithm-3.2",
    "Algorithm 3.2 on every short scalar",
    published=grid(["right"], {f"w = {width}": ["yes"] for width in range(2, 8)}),
)
def algorithm(run: Run) -> Results:
    """Every k below 2^9 on secp160r1 (2^5 in a quick run, 2^13 in a full one). The paper does not
    define its tables γ and ξ: a window of the MOF is γ·2^ξ, for an odd γ.
    """
    (P, _), scalars = costs.operands(), range(2 ** run.size(5, 9, 13))
    expected = list(multiply_many(scalars, P))
    for width in range(2, 8):
        products = [multiply(k, P, method="wmof-direct", w=width) for k in scalars]
        yield f"w = {width}", "right", products == expected
        weights = ({recode(k, name, w=width).weight for name in ("wmof", "wnaf")} for k in scalars)
        yield f"w = {width}", "the wNAF's weight", all(len(found) == 1 for found in weights)


def _theorem(numerators: list[str], corrections: dict[tuple[int, str], Fraction]) -> Any:
    """A theorem's mean costs as printed, and their values for one bit at the sampled widths."""
    note = (
        "The theorem charges every window Theorem 3.1's bound. Half of the windows have n2 = 0 and"
        " need one S less, so the mean is (4w + 7.5)/(w + 1)."
    )
    general = [symbolic(f"{numerator}t/(w + 1)") for numerator in numerators]
    rows: dict[str, list[Any]] = {"t bits": general}
    for width in _SAMPLED_WIDTHS:
        values = (sympy.sympify(figure.meaning).subs({costs.t: 1, w: width}) for figure in general)
        rows[f"each bit, w = {width}"] = [
            Published(Fraction(value.p, value.q), correction=corrections[width, unit], note=note)
            if (width, unit) in corrections
            else Fraction(value.p, value.q)
            for unit, value in zip(_UNITS, values, strict=True)
        ]
    return grid(_UNITS, rows)


@item(
    "theorem-3.2",
    "The mean cost of the affine wMOF",
    published=_theorem(["(2w + 4)", "(2w + 3)", "(w + 2)"], {}),
)
def theorem_3_2(run: Run) -> Results:
    """The first row is from the counted costs and the density 1/(w + 1). The others count whole
    products: what 300 more random bits add, which leaves out the table and both ends.
    """
    yield from _mean_costs(run, costs.affine_wmof(), method="wmof", coordinates="affine")


@item(
    "theorem-3.3",
    "The mean cost of Algorithm 3.2",
    published=_theorem(
        ["4(w + 3)", "4(w + 2)", "2"], {(4, "S"): Fraction(47, 10), (5, "S"): Fraction(55, 12)}
    ),
)
def theorem_3_3(run: Run) -> Results:
    """As for Theorem 3.2. The theorem's text says Algorithm 3.1, and means 3.2."""
    yield from _mean_costs(run, costs.direct_wmof(), method="wmof-direct")


@item(
    "improvement",
    "The relative improvement of Algorithm 3.2",
    published=grid(
        ["value"],
        {
            "(3.24)": [
                symbolic("(w I − ((2w + 8)M + (2w + 5)S))/((w + 2)I + (2w + 4)M + (2w + 3)S)")
            ],
            "(3.25): w = 4, S = M": [symbolic("(4r − 29)/(6r + 23)")],
            "(3.26): at r = 12.6": ["21.7%"],
        },
    ),
)
def improvement(run: Run) -> Results:
    """r is I/M, and 12.6 is its value in the paper's Java code. Section 3.2 takes S = 0.8M, and
    these equations S = M.
    """
    affine, direct = costs.affine_wmof(), costs.direct_wmof()
    saving = sympy.cancel(1 - direct / affine)
    yield "(3.24)", "value", shown(saving)
    yield "(3.25): w = 4, S = M", "value", shown(costs.in_products(saving, 1).subs(w, 4))
    for row, squaring in [("(3.26): at r = 12.6", 1), ("the same, S = 0.8M", CHEAP_SQUARING)]:
        percent = 100 * costs.in_products(saving, squaring).subs({w: 4, r: sympy.Rational("12.6")})
        yield row, "value", Computed(float(percent), places=1, unit="%")
    for label, squaring in [("M", 1), ("0.8M", CHEAP_SQUARING)]:
        yield (
            f"break-even r, S = {label}",
            "value",
            shown(costs.break_even(direct, affine, squaring)),
        )


def _mean_costs(run: Run, model: costs.Expression, **options: Any) -> Results:
    for unit in _UNITS:
        yield "t bits", unit, shown(sympy.expand(model).coeff(costs.UNITS[unit]))
    (P, _), random = costs.operands(), Random(f"{run.seed} {options['method']}")
    for width in _SAMPLED_WIDTHS:
        slopes = []
        for _ in range(run.size(50, 300, 4000)):
            k = 1 << 64 + _EXTRA_BITS | random.getrandbits(64 + _EXTRA_BITS)
            long, short = (
                operations(part, P, w=width, **options) for part in (k, k >> _EXTRA_BITS)
            )
            slopes.append([(a - b) / _EXTRA_BITS for a, b in zip(long, short, strict=True)])
        for unit, column in zip(_UNITS, zip(*slopes, strict=True), strict=True):
            yield f"each bit, w = {width}", unit, mean_of(column)
