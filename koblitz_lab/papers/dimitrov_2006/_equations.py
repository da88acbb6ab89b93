"""Equation 6, the paper's count of the cycles in a product."""

from collections.abc import Mapping
from typing import TypeVar

Number = TypeVar("Number", int, float)

# The routines, by the paper's symbols for their latencies.
ROUTINES = {
    "L_M": "mixed addition",
    "L_F": "Frobenius map",
    "L_LD": "add row",
    "L_Pi": "next point",
    "L_LD→A": "to affine",
    "L_C": "copy point",
    "L_I": "initialise",
}

# These are the constants of the equation, and so of the bound that the RTL is held to.
PAPER_LATENCIES = dict(zip(ROUTINES, (98, 6, 153, 182, 160, 6, 10), strict=True))


def equation_6(weight: Number, e: Number, j: int, L: Mapping[str, int] = PAPER_LATENCIES) -> Number:
    """For an expansion of this weight, coded in e symbols, with the rows 0 to j."""
    per_row = L["L_LD"] + L["L_Pi"]
    fixed = (j + 2) * L["L_C"] + j * per_row + L["L_I"] + L["L_LD→A"]
    return (weight - (j + 1)) * L["L_M"] + (e - j) * L["L_F"] + fixed


def equation_7(weight: Number, j: int, L: Mapping[str, int] = PAPER_LATENCIES) -> Number:
    """The same, if no run of Frobenius maps needs a second symbol."""
    return equation_6(weight, weight + j, j, L)
