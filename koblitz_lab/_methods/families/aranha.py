"""The methods of Aranha, Faz-Hernández, López and Rodríguez-Henríquez (2012)."""

from dataclasses import dataclass
from typing import cast

from koblitz_lab._checks import integer_in
from koblitz_lab._curves.curve import Curve
from koblitz_lab._curves.koblitz import KoblitzCurve
from koblitz_lab._curves.point import Point
from koblitz_lab._methods.fixed_base import FixedBaseMethod
from koblitz_lab._methods.method import scheme_for, setting_at
from koblitz_lab._native.schemes import Scheme
from koblitz_lab._plugins import settle
from koblitz_lab.recoding.families.tau_naf import WindowTauNaf
from koblitz_lab.ztau.digits import MAX_WIDTH

_MOST_ROWS = 64


@dataclass(frozen=True)
class Aranha(FixedBaseMethod):
    """Algorithm 3: the width-w τNAF, folded into s rows by τ^⌊m/s⌋.

    An unknown point gets a table of width `w` for each product, by the affine scheme of section
    3.4. G has a cached table of width `w_fixed`. By default s is the paper's best: 4 for kG alone,
    and otherwise 2.
    """

    name = "aranha"

    w: int = 5
    s: int | None = None
    w_fixed: int = 8
    coordinates: str | None = None

    def __post_init__(self) -> None:
        settle(
            self,
            w=integer_in(self.w, "the window width w", 2, MAX_WIDTH),
            w_fixed=integer_in(self.w_fixed, "the window width w_fixed", 2, MAX_WIDTH),
        )
        if self.s is not None:
            settle(self, s=integer_in(self.s, "the interleaving factor s", 1, _MOST_ROWS))

    def check(self, curve: Curve, scalars: int) -> None:
        curve._frobenius_mu("aranha, being τ-adic,")
        curve._coordinates(self.coordinates)

    def scheme(self, point: Point, *, alone: bool) -> Scheme:
        curve = cast(KoblitzCurve, point.curve)
        rows = self.s or (4 if alone and point._is_generator else 2)
        recoder = WindowTauNaf(self.w_fixed if point._is_generator else self.w)
        setting = setting_at([point])
        return scheme_for(
            curve._engine(), recoder, setting, self.coordinates, rows, curve.m // rows
        )


METHODS = [Aranha]
