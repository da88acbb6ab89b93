"""A shape of curve, as its text gives it, and the group law that every formula is held to."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from koblitz_lab._formulas.text.equation import Equation, evaluate
from koblitz_lab._formulas.text.program import Element
from koblitz_lab._formulas.text.syntax import Expression
from koblitz_lab._stored import stored

Point: TypeAlias = tuple[Element, ...]  # affine; a point at infinity has no such tuple


@stored
@dataclass(frozen=True)
class WeierstrassForm:
    """a0·v² + a1·uv + a3·v = u³ + a2·u² + a4·u + a6, and the maps to it and from it."""

    coefficients: tuple[Expression, ...]  # a0, a1, a2, a3, a4, a6
    coordinates: tuple[str, ...]  # u and v, by the text's own names
    there: tuple[Expression, ...]
    back: tuple[Expression, ...]


@stored
@dataclass(frozen=True)
class Shape:
    name: str
    field: str  # "binary" or "prime"
    parameters: tuple[str, ...]
    coordinates: tuple[str, ...]
    equations: tuple[Equation, ...]
    addition: tuple[Expression, ...]  # one for each coordinate, of x1, x2 and so on
    doubling: tuple[Expression, ...]
    negation: tuple[Expression, ...]
    weierstrass: WeierstrassForm | None

    @property
    def is_weierstrass(self) -> bool:
        """Whether the shape is its own Weierstrass form."""
        return self.weierstrass is not None and self.weierstrass.there == self.coordinates

    @property
    def coefficients(self) -> tuple[str, ...]:
        """Its names for a and b, if it has the equation of the package's own curves."""
        if self.weierstrass is None or not self.is_weierstrass:
            return ()
        match self.field, self.weierstrass.coefficients:
            case ("prime", (1, 0, 0, 0, str(a), str(b))) | ("binary", (1, 1, str(a), 0, 0, str(b))):
                return (a, b) if a != b else ()
        return ()


@dataclass(frozen=True)
class Curve:
    """A shape with values for its parameters. Where its law has no answer, the field raises
    ZeroDivisionError."""

    shape: Shape
    parameters: Mapping[str, Element]
    one: Element

    def residues(self, P: Point) -> list[Element]:
        """All zero exactly on the curve."""
        values = self.values_at(P)
        return [equation.residue(values, self.one) for equation in self.shape.equations]

    def values_at(self, P: Point) -> dict[str, Element]:
        return {**self.parameters, **dict(zip(self.shape.coordinates, P, strict=True))}

    def add(self, P: Point, Q: Point) -> Point:
        return self.double(P) if P == Q else self._apply(self.shape.addition, P, Q)

    def double(self, P: Point) -> Point:
        return self._apply(self.shape.doubling, P)

    def negate(self, P: Point) -> Point:
        return self._apply(self.shape.negation, P)

    def weierstrass_coefficients(self) -> list[Element]:
        assert self.shape.weierstrass
        return [evaluate(a, self.parameters, self.one) for a in self.shape.weierstrass.coefficients]

    def from_weierstrass(self, U: Point) -> Point:
        """The point whose (u, v) are the first two of U."""
        form = self.shape.weierstrass
        assert form
        values = {**self.parameters, **dict(zip(form.coordinates, U, strict=False))}
        return tuple(evaluate(x, values, self.one) for x in form.back)

    def order_2_polynomial(self) -> list[Element]:
        """Its roots are the u of the points of order 2. The constant term comes first."""
        a0, a1, a2, a3, a4, a6 = self.weierstrass_coefficients()
        return [a3 * a3 + 4 * a0 * a6, 2 * a1 * a3 + 4 * a0 * a4, a1 * a1 + 4 * a0 * a2, 4 * a0]

    def units(self) -> list[Element]:
        """What is not zero on an elliptic curve, as far as the shape's text tells."""
        if self.shape.weierstrass is None:
            return []
        a0, a1, a2, a3, a4, a6 = self.weierstrass_coefficients()
        a2, a3, a4, a6 = a0 * a2, a0 * a3, a0 * a0 * a4, a0 * a0 * a0 * a6  # as if a0 were 1
        b2, b4, b6 = a1 * a1 + 4 * a2, 2 * a4 + a1 * a3, a3 * a3 + 4 * a6
        b8 = b2 * a6 - a1 * a3 * a4 + a2 * a3 * a3 - a4 * a4
        return [a0, 9 * b2 * b4 * b6 - b2 * b2 * b8 - 8 * b4 * b4 * b4 - 27 * b6 * b6]

    def _apply(self, law: Sequence[Expression], *points: Point) -> Point:
        values = dict(self.parameters)
        for index, P in enumerate(points, start=1):
            values |= {f"{x}{index}": v for x, v in zip(self.shape.coordinates, P, strict=True)}
        return tuple(evaluate(expression, values, self.one) for expression in law)
