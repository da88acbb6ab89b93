"""The methods of Aranha, Faz-Hernández, López and Rodríguez-Henríquez (2012)."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from koblitz_lab._algebra.tau_digits import MAX_WIDTH
from koblitz_lab._checks import integer_in
from koblitz_lab._curves.group import Curve
from koblitz_lab._methods.interface import Method
from koblitz_lab._methods.taped import InCore
from koblitz_lab._native.systems import Coordinates
from koblitz_lab._plans.planner import Native, Recipe
from koblitz_lab._plugins import settle
from koblitz_lab._recoding.families.tau_naf import WindowTauNaf
from koblitz_lab._recoding.recoder import Setting, Windowed

_MOST_ROWS = 64


@dataclass(frozen=True)
class Aranha(Windowed, Method):
    """Algorithm 3: the width-w τNAF, folded into s rows by τ^⌊m/s⌋.

    An unknown point gets a table of width `w` for each product, by the affine scheme of section
    3.4. G has a cached table of width `w_fixed`. By default s is the paper's best: 4 for kG alone,
    and otherwise 2.
    """

    name = "aranha"
    takes_formulas = asks_for_subgroup = asks_for_generator = True

    w: int = 5
    s: int | None = None
    w_fixed: int = 8
    coordinates: Coordinates | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        settle(self, w_fixed=integer_in(self.w_fixed, "the window width w_fixed", 2, MAX_WIDTH))
        if self.s is not None:
            settle(self, s=integer_in(self.s, "the interleaving factor s", 1, _MOST_ROWS))

    def check(self, curve: Curve, scalars: int) -> None:
        curve.koblitz("aranha, being τ-adic,")
        curve.system(self.coordinates)

    def plan(self, curve: Curve, settings: Sequence[Setting]) -> InCore:
        @cache
        def native(setting: Setting) -> Native:
            fixed = setting.is_generator
            rows = self.s or (4 if fixed and len(settings) == 1 else 2)
            whole = WindowTauNaf(self.w_fixed if fixed else self.w).native(setting)
            assert whole
            return whole._replace(rows=rows, row_length=curve.koblitz().m // rows)

        recipe = Recipe(coordinates=self.coordinates, table="layered")
        return InCore.of(self.name, curve, recipe, list(map(native, settings)), settings)


METHODS = [Aranha]
