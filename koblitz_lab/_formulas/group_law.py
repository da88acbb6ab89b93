"""The affine chord-and-tangent law, which every formula is held to.

Points are pairs of elements of any field. Infinity has no pair: where it comes up, or where a
chord joins equal points, the field raises ZeroDivisionError.
"""

from dataclasses import dataclass
from typing import TypeAlias

from .program import Element

Point: TypeAlias = tuple[Element, Element]


@dataclass(frozen=True)
class BinaryCurve:
    """y² + xy = x³ + ax² + b, in characteristic 2."""

    a: Element
    b: Element

    def equation(self, x: Element, y: Element) -> Element:
        """Zero exactly on the curve."""
        return y * y + x * y + x * x * x + self.a * x * x + self.b

    def negate(self, P: Point) -> Point:
        x, y = P
        return x, x + y

    def add(self, P: Point, Q: Point) -> Point:
        (x1, y1), (x2, y2) = P, Q
        return self._sum_along((y1 + y2) * (x1 + x2) ** -1, P, x2)

    def double(self, P: Point) -> Point:
        x, y = P
        return self._sum_along(x + y * x**-1, P, x)

    def _sum_along(self, slope: Element, P: Point, x2: Element) -> Point:
        x1, y1 = P
        x3 = slope * slope + slope + x1 + x2 + self.a
        return x3, slope * (x1 + x3) + x3 + y1


@dataclass(frozen=True)
class PrimeCurve:
    """y² = x³ + ax + b, in a characteristic other than 2 and 3."""

    a: Element
    b: Element

    def equation(self, x: Element, y: Element) -> Element:
        """Zero exactly on the curve."""
        return y * y - (x * x * x + self.a * x + self.b)

    def negate(self, P: Point) -> Point:
        x, y = P
        return x, -1 * y

    def add(self, P: Point, Q: Point) -> Point:
        (x1, y1), (x2, y2) = P, Q
        return self._sum_along((y2 - y1) * (x2 - x1) ** -1, P, x2)

    def double(self, P: Point) -> Point:
        x, y = P
        return self._sum_along((3 * x * x + self.a) * (2 * y) ** -1, P, x)

    def _sum_along(self, slope: Element, P: Point, x2: Element) -> Point:
        x1, y1 = P
        x3 = slope * slope - x1 - x2
        return x3, slope * (x1 - x3) - y1


Curve: TypeAlias = BinaryCurve | PrimeCurve
