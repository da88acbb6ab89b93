"""Rational functions of generic points of a curve, as field elements that a program can run on.

The curve equations generate a prime ideal and are a Gröbner basis of it, since their leading
terms y1² and y2² are coprime. So a function is zero exactly when its numerator reduces to zero.
"""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from math import prod

from sympy import GF, ZZ, lex, ring
from sympy.polys.rings import PolyElement

from .group_law import BinaryCurve, Curve, PrimeCurve


class FunctionField:
    """Two independent points on a curve, with a free Z for each. b = 1 on a binary curve."""

    def __init__(self, field: str, a: int | None) -> None:
        binary = field == "binary"
        self.ring, y1, y2, x1, x2, z1, z2, free_a, free_b = ring(
            "y1 y2 x1 x2 z1 z2 a b", GF(2) if binary else ZZ, lex
        )
        family = BinaryCurve if binary else PrimeCurve
        curve = family(free_a if a is None else self.ring(a), self.ring.one if binary else free_b)
        self.equations = [curve.equation(x1, y1), curve.equation(x2, y2)]
        self.curve: Curve = family(self(curve.a), self(curve.b))
        self.points = [(self(x1), self(y1)), (self(x2), self(y2))]
        self.zs = [self(z1), self(z2)]

    def __call__(self, polynomial: PolyElement | int) -> Function:
        return Function(self, self.ring(polynomial), Counter())


@dataclass(frozen=True, eq=False)
class Function:
    """A fraction. Its denominator stays factored, which keeps sums small without any GCD."""

    field: FunctionField
    numerator: PolyElement  # reduced modulo the curve equations
    denominator: Counter[PolyElement]

    def __bool__(self) -> bool:
        return bool(self.numerator)

    def __add__(self, other: Function) -> Function:
        common = self.denominator | other.denominator
        return self._reduced(self._numerator_over(common) + other._numerator_over(common), common)

    def __sub__(self, other: Function) -> Function:
        return self + -1 * other

    def __mul__(self, other: Function) -> Function:
        return self._reduced(self.numerator * other.numerator, self.denominator + other.denominator)

    def __rmul__(self, integer: int) -> Function:
        return self.field(integer) * self

    def __pow__(self, exponent: int) -> Function:
        base = self._inverse() if exponent < 0 else self
        return prod([base] * abs(exponent), start=self.field(1))

    def _inverse(self) -> Function:
        if not self:
            raise ZeroDivisionError("the function is zero on the whole curve")
        numerator = prod(self.denominator.elements(), start=self.field.ring.one)
        return self._reduced(numerator, Counter([self.numerator]))

    def _numerator_over(self, denominator: Counter[PolyElement]) -> PolyElement:
        return prod((denominator - self.denominator).elements(), start=self.numerator)

    def _reduced(self, numerator: PolyElement, denominator: Counter[PolyElement]) -> Function:
        return Function(self.field, numerator.rem(self.field.equations), denominator)
