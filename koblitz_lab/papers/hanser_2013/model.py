"""The paper's cost model, in field products, and the claims that rest on it."""

from fractions import Fraction
from itertools import count
from typing import NamedTuple

from koblitz_lab._curves.named import curve as named_curve
from koblitz_lab._formulas import formula
from koblitz_lab.papers import Results, Run, grid, item
from koblitz_lab.papers.hanser_2013.printed import CURVES, TABLE_1, row_label
from koblitz_lab.report import Computed

_FORMULAS = {"A": "mixed-add", "D": "double", "T": "frobenius"}
_REUSED_TABLES = 2  # of a mixed addition's products
_ESTIMATED = [("K-233", 7), ("K-283", 8), ("K-233", 9), ("K-409", 9)]


class Prices(NamedTuple):
    """A mixed addition, a doubling and a Frobenius map."""

    A: float
    D: float
    T: float


def prices(curve: str) -> Prices:
    """Our formulas' operations, at the paper's Table 1 costs."""
    square, reused = (float(TABLE_1[row][CURVES.index(curve)]) for row in ("S", "m"))
    costs = [formula(f"lopez-dahab/{name}").cost for name in _FORMULAS.values()]
    addition, doubling, frobenius = (cost.M + cost.S * square for cost in costs)
    return Prices(addition - _REUSED_TABLES * (1 - reused), doubling, frobenius)


def estimate(curve: str, w: int, method: str) -> float:
    """Equation 4 for the combs, with d = ⌈t/w⌉, and equation 6 for WTNAF, with l = m."""
    price, chosen = prices(curve), named_curve(curve)
    if method == "WTNAF":
        length: int = chosen.field.order.bit_length() - 1
        return length / (w + 1) * price.A + length * price.T
    d: int = -(-chosen.order.bit_length() // w)
    return ((1 - 2.0**-w) * d - 1) * price.A + (d - 1) * (price.D if method == "comb" else price.T)


@item(
    "costs",
    "Costs of the point operations",
    published=grid(
        ["formula", "at most"],
        {"A": ["8M + 5S", "8.2"], "D": ["3M + 5S", "3.5"], "T": ["3S", "0.3"]},
    ),
    unit={"at most": "M"} | dict.fromkeys(CURVES, "M"),
)
def costs(run: Run) -> Results:
    """A mixed addition, a doubling and a Frobenius map in López–Dahab coordinates. Their costs
    in M take the paper's Table 1 as given, with two of the addition's tables reused.
    """
    for operation, name in _FORMULAS.items():
        by_curve = {curve: getattr(prices(curve), operation) for curve in CURVES}
        yield operation, "formula", str(formula(f"lopez-dahab/{name}").cost)
        yield operation, "at most", max(by_curve.values())
        for curve, price in by_curve.items():
            yield operation, curve, Computed(price, places=3)


@item(
    "estimates",
    "Estimated costs of WTNAF and the τ-comb",
    published=grid(
        ["WTNAF", "τ-comb", "gain"],
        {
            "K-233, w = 7": ["284.09", "264.36", "7.46%"],
            "K-283, w = 8": ["314.00", "283.72", "10.67%"],
            "K-233, w = 9": ["238.45", "201.45", "18.37%"],
            "K-409, w = 9": ["400.53", "365.85", "9.48%"],
        },
    ),
    unit={"WTNAF": "M", "τ-comb": "M"},
)
def estimates(run: Run) -> Results:
    """Section 4.2, from equations 4 and 6 and each curve's column of the paper's Table 1. Recoding
    and the final inversion are left out. The gain is the ratio of the costs, less one.
    """
    for curve, w in _ESTIMATED:
        window, comb = (estimate(curve, w, method) for method in ("WTNAF", "τ-comb"))
        yield row_label(curve, w), "WTNAF", window
        yield row_label(curve, w), "τ-comb", comb
        yield row_label(curve, w), "gain", 100 * (window / comb - 1)


@item(
    "equation-5",
    "The least width at which two tables beat one",
    published={("A/D = 2", "comb"): 6},
)
def equation_5(run: Run) -> Results:
    """The equation sets one table of width w against two of width w − 1, that is, at equal memory.
    With the paper's own costs A/D is above 2. For the τ-comb, T takes the place of D, and as the
    paper says no practical width is enough.
    """
    yield "A/D = 2", "comb", _least_width(2)
    for curve in CURVES:
        price = prices(curve)
        yield curve, "comb", _least_width(price.A / price.D)
        yield curve, "A/D", Computed(price.A / price.D, places=2)
        yield curve, "τ-comb", _least_width(price.A / price.T)


def _least_width(ratio: float) -> int:
    return next(w for w in count(2) if Fraction(2 ** (w - 1) * (w - 2), 2**w - w - 1) >= ratio)
