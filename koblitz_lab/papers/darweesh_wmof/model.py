"""Section 3.3: Algorithm 3.2, its mean cost, and the improvement that follows from that."""

import re
from collections import defaultdict
from fractions import Fraction
from random import Random
from typing import Any

import sympy

from koblitz_lab._curves.group import Point
from koblitz_lab._methods.batches import multiply_many
from koblitz_lab._methods.calls import multiply
from koblitz_lab._recoding.registry import recode
from koblitz_lab.papers import Results, Run, grid, item
from koblitz_lab.papers._statistics import cost_of, mean_of
from koblitz_lab.papers.darweesh_wmof import costs
from koblitz_lab.papers.darweesh_wmof.costs import CHEAP_SQUARING, r, shown, symbolic, w
from koblitz_lab.report import Computed

_UNITS = ["M", "S", "I"]
_SAMPLED_WIDTHS = (4, 5)
_EXTRA_BITS = 300


def operations(k: int, point: Point, **options: Any) -> list[int]:
    """The M, S and I of one product."""
    cost = cost_of(multiply, k, point, **options)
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


def _theorem(numerators: list[str]) -> Any:
    """A theorem's mean costs as printed, and their values for one bit at the sampled widths."""
    general = [symbolic(f"{numerator}t/(w + 1)") for numerator in numerators]
    rows: dict[str, list[Any]] = {"t bits": general}
    for width in _SAMPLED_WIDTHS:
        values = (sympy.sympify(figure.meaning).subs({costs.t: 1, w: width}) for figure in general)
        rows[f"each bit, w = {width}"] = [Fraction(value.p, value.q) for value in values]
    return grid(_UNITS, rows)


@item(
    "theorem-3.2",
    "The mean cost of the affine wMOF",
    published=_theorem(["(2w + 4)", "(2w + 3)", "(w + 2)"]),
)
def theorem_3_2(run: Run) -> Results:
    """The first row is from the counted costs and the density 1/(w + 1). The others count whole
    products: what 300 more random bits add, which leaves out the table and both ends.
    """
    yield from _mean_costs(run, costs.affine_wmof(), method="wmof", coordinates="affine")


@item(
    "theorem-3.3",
    "The mean cost of Algorithm 3.2",
    published=_theorem(["4(w + 3)", "4(w + 2)", "2"]),
)
def theorem_3_3(run: Run) -> Results:
    """As for Theorem 3.2. The proof charges every window the bound of Theorem 3.1, and so does the
    column S. A window with n2 = 0 can skip one of those squarings, and "S, as run" does. The
    theorem's text says Algorithm 3.1, and means 3.2.
    """
    slack = costs.in_general(costs.direct) - costs.in_general(costs.direct, adds_last=True)
    skipped = int(slack.coeff(costs.S))
    yield from _mean_costs(run, costs.direct_wmof(), skipped, method="wmof-direct")


@item(
    "improvement",
    "The relative improvement of Algorithm 3.2",
    published={
        "(3.24)": symbolic("(w I − ((2w + 8)M + (2w + 5)S))/((w + 2)I + (2w + 4)M + (2w + 3)S)"),
        "(3.25): w = 4, S = M": symbolic("(4r − 29)/(6r + 23)"),
        "(3.26): at r = 12.6": "21.7%",
    },
)
def improvement(run: Run) -> Results:
    """r is I/M, and 12.6 is its value in the paper's Java code. Section 3.2 takes S = 0.8M, and
    these equations S = M.
    """
    affine, direct = costs.affine_wmof(), costs.direct_wmof()
    saving = sympy.cancel(1 - direct / affine)
    yield "(3.24)", shown(saving)
    yield "(3.25): w = 4, S = M", shown(costs.in_products(saving, 1).subs(w, 4))
    for row, squaring in [("(3.26): at r = 12.6", 1), ("the same, S = 0.8M", CHEAP_SQUARING)]:
        percent = 100 * costs.in_products(saving, squaring).subs({w: 4, r: sympy.Rational("12.6")})
        yield row, Computed(float(percent), places=1, unit="%")
    for label, squaring in [("M", 1), ("0.8M", CHEAP_SQUARING)]:
        yield f"break-even r, S = {label}", shown(costs.break_even(direct, affine, squaring))


def _mean_costs(run: Run, model: costs.Expression, skipped: int = 0, **options: Any) -> Results:
    """`skipped` is the squarings that the model charges a window with n2 = 0, and it omits."""
    for unit in _UNITS:
        yield "t bits", unit, shown(sympy.expand(model).coeff(costs.UNITS[unit]))
    (P, _), random = costs.operands(), Random(f"{run.seed} {options['method']}")
    for width in _SAMPLED_WIDTHS:
        slopes: dict[str, list[float]] = defaultdict(list)
        for _ in range(run.size(50, 300, 4000)):
            k = 1 << 64 + _EXTRA_BITS | random.getrandbits(64 + _EXTRA_BITS)
            top = k >> _EXTRA_BITS
            long, short = (operations(part, P, w=width, **options) for part in (k, top))
            extra = {unit: a - b for unit, a, b in zip(_UNITS, long, short, strict=True)}
            if skipped:
                extra["S, as run"] = extra["S"]
                extra["S"] += skipped * (_adding_last(k, width) - _adding_last(top, width))
            for column, count in extra.items():
                slopes[column].append(count / _EXTRA_BITS)
        for column, values in slopes.items():
            yield f"each bit, w = {width}", column, mean_of(values)


def _adding_last(k: int, width: int) -> int:
    """The windows of Algorithm 3.2 with n2 = 0: those whose last digit of the MOF is not zero."""
    nonzero = f"{k ^ k << 1:b}"
    return sum(window[-1] == "1" for window in re.findall(f"1.{{0,{width - 1}}}", nonzero))
