"""The wMOF on direct doublings, by Darweesh and Saleh."""

from collections.abc import Sequence
from dataclasses import dataclass

from koblitz_lab._checks import one_of
from koblitz_lab._curves.families.prime import PrimeCurve
from koblitz_lab._curves.group import Curve
from koblitz_lab._methods.interface import Method, Plan, Points, Scalars, Timers
from koblitz_lab._methods.taped import InCore
from koblitz_lab._plans.planner import Recipe
from koblitz_lab._recoding.families.binary import WindowMof
from koblitz_lab._recoding.recoder import Setting, Windowed


@dataclass(frozen=True)
class WindowMofDirect(Windowed, Method):
    """Algorithm 3.2: affine points, and one direct 2^n2 (2^n1 R + γP) for each window.

    The zeros between windows are plain affine doublings, and each point of the table takes an
    inversion, as in the paper.
    """

    name = "wmof-direct"

    coordinates: str | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.coordinates is not None:
            one_of(self.coordinates, "system of coordinates for wmof-direct", ["affine"])

    def check(self, curve: Curve, scalars: int) -> None:
        if not isinstance(curve, PrimeCurve):
            raise ValueError(f"wmof-direct needs a prime curve, and {curve.name} is not one")

    def plan(self, curve: Curve, settings: Sequence[Setting]) -> Plan:
        natives = [WindowMof(self.w).native(settings[0])] * len(settings)
        recipe = Recipe(coordinates="affine", table="affine")
        return _Direct.of(self.name, curve, recipe, natives, settings)


class _Direct(InCore):
    """Its kernel recodes as it goes, and has no main tape."""

    evaluator = "multiply_direct"

    def timers(self, trials: Sequence[Scalars], points: Points) -> Timers:
        return super().timers(trials, points)._replace(recoding=None, evaluation=None)


METHODS = [WindowMofDirect]
