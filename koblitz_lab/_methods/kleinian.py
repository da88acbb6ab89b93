"""A recoder into several bases as a method."""

from dataclasses import dataclass

from koblitz_lab._checks import one_of
from koblitz_lab._curves.curve import Curve
from koblitz_lab._curves.point import Point
from koblitz_lab._methods.method import Method, setting_at
from koblitz_lab.recoding.families.kleinian import KleinianRecoder
from koblitz_lab.recoding.registry import setting_for
from koblitz_lab.recoding.tape import EVALUATIONS
from koblitz_lab.recoding.terms import Number


@dataclass(frozen=True)
class KleinianMethod(Method):
    """Recode, and evaluate in one of the ways that `Expansion.apply` has."""

    recoder: KleinianRecoder
    coordinates: str | None
    evaluation: str

    def check(self, curve: Curve, scalars: int) -> None:
        self.recoder.check(setting_for(curve), 1)
        curve._coordinates(self.coordinates)
        ways = [way for way in EVALUATIONS if way != "horner" or self.recoder.bases == 2]
        one_of(self.evaluation, f"evaluation for {self.recoder.name}", ways)

    def multiply(self, k: Number, point: Point) -> Point:
        expansion = self.recoder.recode(k, setting_at([point]))
        return expansion.apply(point, coordinates=self.coordinates, evaluation=self.evaluation)
