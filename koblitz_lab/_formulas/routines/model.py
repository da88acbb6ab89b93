"""A curve of any shape, and the short Weierstrass curve on which the core holds its points."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from itertools import product
from typing import NamedTuple, TypeAlias

from koblitz_lab._formulas.prove.finite_field import finite_field
from koblitz_lab._formulas.routines.curve_function import Functions, Place
from koblitz_lab._formulas.routines.values import Fraction
from koblitz_lab._formulas.text.database import own_shapes
from koblitz_lab._formulas.text.equation import evaluate
from koblitz_lab._formulas.text.program import Element
from koblitz_lab._formulas.text.shape import Curve, Point, Shape
from koblitz_lab._stored import stored

Lift: TypeAlias = Callable[[Element], Element]  # takes a constant to where the work is done

_MOST_PARAMETERS_TRIED = 4


@stored
class CurveValues(NamedTuple):
    """A curve in integers: its model's a and b, and its shape if that is another."""

    name: str
    field: str
    modulus: int
    a: int
    b: int
    shape: Shape | None = None
    parameters: tuple[int, ...] = ()

    @property
    def model(self) -> "Model":
        shape = self.shape or own_shapes()[self.field]
        return model_of(shape, self.modulus, self.parameters if self.shape else (self.a, self.b))


class Model:
    """The shape's own Weierstrass form has the coordinates u and v, and the model x and y, with
    a0·u = s²x + r and a0²·v = s³y + m·a0·u + t.
    """

    def __init__(self, shape: Shape, modulus: int, parameters: Sequence[int]) -> None:
        self.shape, self.field = shape, finite_field(shape.field, modulus)
        self.values = dict(zip(shape.parameters, map(self.field, parameters), strict=True))
        if shape.weierstrass is None:
            raise ValueError(
                f"{shape.name} have no maps to and from Weierstrass form in their text"
            )
        self._form, curve, one = shape.weierstrass, self.over(_same), self.field.one
        try:
            if any(unit.is_zero() for unit in curve.units()):
                raise ZeroDivisionError
        except ZeroDivisionError:
            raise ValueError("the curve is singular") from None
        self.coefficients = a0, a1, a2, a3, a4, a6 = curve.weierstrass_coefficients()
        a2, a3, a4, a6 = a0 * a2, a0 * a3, a0 * a0 * a4, a0 * a0 * a0 * a6
        if shape.field == "prime":
            a2, a4, a6 = a2 + a1 * a1 / 4, a4 + a1 * a3 / 2, a6 + a3 * a3 / 4
            s, r, m, t = one, -a2 / 3, -a1 / 2, -a3 / 2
            self.a, self.b = a4 + a2 * r, ((r + a2) * r + a4) * r + a6
        elif a1.is_zero():
            raise ValueError("the curve is supersingular, and the core has ordinary ones only")
        else:
            s, r, m = a1, a3 / a1, 0 * one
            t = (r * r + a4) / a1
            self.a, self.b = (a2 + r) / s**2, (((r + a2) * r + a4) * r + a6 + t * t) / s**6
        self._change = a0, s * s, s * s * s, r, m, t
        self._functions = Functions(self.field, self.a, self.b)
        self._matches: dict[Shape, dict[str, Element] | None] = {}

    def over(self, lift: Lift) -> Curve:
        return Curve(self.shape, {n: lift(v) for n, v in self.values.items()}, lift(self.field.one))

    def to_form(self, x: Element, y: Element, lift: Lift) -> Point:
        a0, ss, sss, r, m, t = self._change
        u = x * lift(ss / a0) + lift(r / a0)
        return u, y * lift(sss / a0**2) + u * lift(m / a0) + lift(t / a0**2)

    def from_form(self, u: Element, v: Element, lift: Lift) -> Point:
        a0, ss, sss, r, m, t = self._change
        x = u * lift(a0 / ss) - lift(r / ss)
        return x, v * lift(a0**2 / sss) - u * lift(m * a0 / sss) - lift(t / sss)

    def from_model(self, x: Element, y: Element, lift: Lift) -> Point:
        return self.over(lift).from_weierstrass(self.to_form(x, y, lift))

    def to_model(self, P: Point, lift: Lift) -> Point:
        curve = self.over(lift)
        u, v = (evaluate(each, curve.values_at(P), curve.one) for each in self._form.there)
        return self.from_form(u, v, lift)

    def coordinates_at(self, place: Place) -> Point | None:
        """None for a point that the shape's affine equation misses."""
        if place:
            with suppress(ZeroDivisionError):
                return self.from_model(*place, _same)
        values = tuple(function.at(place) for function in self.generic)
        return None if any(value is None for value in values) else values

    def place_of(self, P: Point) -> Place:
        """Of a point of the shape's affine equation."""
        if not all(residue.is_zero() for residue in self.over(_same).residues(P)):
            raise ValueError("is not on")
        with suppress(ZeroDivisionError):
            x, y = self.to_model(P, _same)
            return x, y
        first = self.places_with(0, P[0])
        if len(places := [place for place in first if self.coordinates_at(place) == P]) != 1:
            raise ValueError("is a singular point of")
        return places[0]

    @cached_property
    def has_two_points_for_an_x(self) -> bool:
        """At most: that is, the equation is quadratic in y."""
        lift, (_, *rest) = self._functions, self.generic
        tried = (self.over(lift).residues((lift(self.field(n)), lift.x)) for n in (0, 1, 2, 3))
        return len(rest) == 1 and all(r.a.degree() <= 2 for each in tried for r in each)

    def places_with(self, index: int, value: Element) -> list[Place]:
        """The points at which one coordinate has this value."""
        places: list[Place] = (self.generic[index] - self._functions(value)).zeros()
        return places

    @cached_property
    def special(self) -> dict[tuple[int, ...], Place]:
        """By their coordinates, the points at which `to_model` on fractions divides by zero."""
        one = self._functions(self.field.one)
        P = tuple(Fraction(function, one) for function in self.generic)
        images = self.to_model(P, self.fractions(self._functions))
        places = [place for image in images for place in image.below.zeros()]
        found = ((self.coordinates_at(place), place) for place in places)
        return {tuple(map(self.field.number, P)): place for P, place in found if P}

    def fractions(self, lift: Lift) -> Lift:
        one = lift(self.field.one)
        return lambda constant: Fraction(lift(constant), one)

    @cached_property
    def generic(self) -> Point:
        """The shape's coordinates, as functions on the model."""
        return self._multiples[0]

    def check(self) -> None:
        """Refuse a text whose maps and law do not agree on this curve."""
        functions = self._functions
        try:
            is_inverse = self.to_model(self.generic, functions) == (functions.x, functions.y)
        except ZeroDivisionError:
            is_inverse = False
        if not is_inverse:
            raise ValueError("its maps to and from Weierstrass form do not undo each other")
        if not self._agrees(self.shape, self.values):
            raise ValueError("its equations and law are not those of its Weierstrass form")

    def match(self, shape: Shape) -> dict[str, Element] | None:
        """The parameters with which another text describes this curve, in these coordinates."""
        if shape == self.shape:
            return self.values
        if shape not in self._matches:
            ours = [*self.values.values(), self.field.one]
            count = len(shape.parameters)
            tries = [[self.values.get(name, self.field.one) for name in shape.parameters]]
            if count <= _MOST_PARAMETERS_TRIED:
                tries += map(list, product(ours, repeat=count))
            named = (dict(zip(shape.parameters, each, strict=True)) for each in tries)
            self._matches[shape] = next((v for v in named if self._agrees(shape, v)), None)
        return self._matches[shape]

    @cached_property
    def _multiples(self) -> list[Point]:
        """P, −P, 2P and 3P for a generic P, by the model's own law."""
        lift, own = self._functions, own_shapes()[self.shape.field]
        model = Curve(own, {"a": lift(self.a), "b": lift(self.b)}, lift(self.field.one))
        P = lift.x, lift.y
        multiples = P, model.negate(P), model.double(P), model.add(model.double(P), P)
        return [self.from_model(x, y, lift) for x, y in multiples]

    def _agrees(self, shape: Shape, values: dict[str, Element]) -> bool:
        if (shape.field, len(shape.coordinates)) != (self.shape.field, len(self.generic)):
            return False
        lift, (P, opposite, twice, thrice) = self._functions, self._multiples
        curve = Curve(shape, {name: lift(v) for name, v in values.items()}, lift(self.field.one))
        try:
            return (
                not any(curve.residues(P))
                and (curve.negate(P), curve.double(P)) == (opposite, twice)
                and curve.add(P, twice) == thrice
            )
        except ZeroDivisionError:
            return False


model_of = lru_cache(maxsize=64)(Model)


def _same(constant: Element) -> Element:
    return constant
