"""Montgomery's ladder."""

from dataclasses import dataclass

from koblitz_lab._checks import integer
from koblitz_lab._curves.point import Point, wrap
from koblitz_lab._methods.method import Method
from koblitz_lab.recoding.terms import Number


@dataclass(frozen=True)
class Ladder(Method):
    """An addition and a doubling for each bit. This one is not constant-time."""

    name = "ladder"

    def multiply(self, k: Number, point: Point) -> Point:
        curve = point.curve
        return wrap(curve, curve._engine().ladder(integer(k, "the ladder's scalar"), point._raw))


METHODS = [Ladder]
