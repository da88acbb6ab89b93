"""A formula's inputs, made from generic points or from particular ones, and its right outputs."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeAlias

from koblitz_lab._formulas.prove.encoding import encoding_of
from koblitz_lab._formulas.prove.function_field import Function, FunctionField
from koblitz_lab._formulas.text.claim import Claim
from koblitz_lab._formulas.text.coordinates import Form
from koblitz_lab._formulas.text.equation import Equation, evaluate
from koblitz_lab._formulas.text.program import Element, Program
from koblitz_lab._formulas.text.shape import Curve, Point

# The operands, made from two points A and B of a curve. None is the point at infinity.
Placement: TypeAlias = Callable[[Curve, Point, Point], Sequence[Point | None]]

GENERIC: dict[int, Placement] = {
    1: lambda curve, A, B: [A],
    2: lambda curve, A, B: [A, B],
    3: lambda curve, A, B: [curve.add(B, curve.negate(A)), A, B],
}


@dataclass(frozen=True)
class Scene:
    claim: Claim
    curve: Curve
    points: Sequence[Any]  # each a Point, or None
    inputs: Mapping[str, Element]  # and the parameters

    def run(self, program: Program) -> tuple[Element, ...] | None:
        """The outputs, or None if it divides by zero."""
        try:
            return program.run(self.inputs, self.curve.one)
        except ZeroDivisionError:
            return None

    def variables(self, form: Form, outputs: Sequence[Element]) -> dict[str, Element]:
        """The part of `outputs` that is one result, by the system's own letters."""
        named = dict(zip(self.claim.outputs, outputs, strict=True))
        return {variable: named[name] for variable, name in form.names.items()}

    def scales(self, form: Form, outputs: Sequence[Element]) -> list[Element] | None:
        """The Z that a formula gave a result. It is free, but fixes the other coordinates."""
        return encoding_of(form.system).scales_of(self.curve, self.variables(form, outputs))

    def is_readable(self, outputs: Sequence[Element]) -> bool:
        return all(self.scales(form, outputs) is not None for form in self.claim.results)

    def expected_points(self) -> list[Point]:
        return self.claim.expected(self.curve, self.points)

    def expected(self, outputs: Sequence[Element] | None) -> tuple[Element, ...]:
        """The right outputs with the Z of `outputs`; with 1 if they have none, or must have 1."""
        values: dict[str, Element] = {}
        for form, R in zip(self.claim.results, self.expected_points(), strict=True):
            encoding = encoding_of(form.system)
            is_free = outputs is not None and self.claim.computes != "scale"
            scales = self.scales(form, outputs or ()) if is_free else None
            ones = [self.curve.one] * len(encoding.scales)
            written = encoding.write(self.curve, R, scales or ones).values()
            values |= zip(form.names.values(), written, strict=True)
        return tuple(values.values())


def scene_at(
    claim: Claim, symbols: Mapping[str, Element], one: Element, placement: Placement | None = None
) -> Scene:
    """The scene in which the symbols of `generic_fields` have the given values."""
    curve = _curve(claim, symbols, one)
    A, B = (tuple(symbols[name] for name in point_symbols(claim, letter)) for letter in "AB")
    points = (placement or GENERIC[len(claim.operands)])(curve, A, B)
    inputs = dict(curve.parameters)
    for form, P in zip(claim.operands, points, strict=True):
        encoding = encoding_of(form.system)
        scales = [symbols[name] for name in _scale_symbols(form)] or [one] * len(encoding.scales)
        if P is None and form.has_unit_z:
            raise ZeroDivisionError("the point at infinity has Z = 0")
        variables = encoding.write(curve, P, scales)
        inputs |= {name: variables[variable] for variable, name in form.names.items()}
    return Scene(claim, curve, points, inputs)


def generic_fields(
    claim: Claim,
    placement: Placement | None = None,
    residues: Callable[[Curve, Point], list[Element]] = Curve.residues,
) -> list[FunctionField]:
    """The functions on the inputs that `claim` allows: a field for each component of them.

    The symbols are the parameters, the coordinates of A and B, whose `residues` vanish, and the
    scales of the operands.
    """
    scales = [name for form in claim.operands for name in _scale_symbols(form)]
    A, B = point_symbols(claim, "A"), point_symbols(claim, "B")
    free = FunctionField.free(claim.field, scales[::-1], (*A, *B)[::-1], claim.parameters[::-1])
    on_parameters = claim.on_parameters
    on_inputs = [equation for equation in claim.equations if equation not in on_parameters]
    divisors = [divisor for equation in on_parameters for divisor in equation.divisors]
    curve = _curve(claim, free.symbols, free.one)
    try:
        units = [*curve.units(), *(evaluate(d, free.symbols, free.one) for d in divisors)]
        on_curve = [r for P in (A, B) for r in residues(curve, tuple(map(free.symbols.get, P)))]
    except ZeroDivisionError:
        return []
    if not all(units):
        return []

    def assumed(equation: Equation, field: FunctionField) -> Function:
        is_on_inputs = equation in on_inputs
        symbols, one = field.symbols, field.one
        values = scene_at(claim, symbols, one, placement).inputs if is_on_inputs else symbols
        residue: Function = equation.residue(values, one)
        return residue

    return free.without_zeros_of(*units, *map(free.symbols.__getitem__, scales)).where(
        *(partial(assumed, equation) for equation in on_parameters),
        *(partial(FunctionField.value_of, poly=residue.numerator) for residue in on_curve),
        *(partial(assumed, equation) for equation in on_inputs),
    )


def with_unit_z(
    forms: Sequence[Form], symbols: Mapping[str, Element], one: Element
) -> dict[str, Element]:
    """The symbols, with 1 for the scales of some operands."""
    return {**symbols, **{name: one for form in forms for name in _scale_symbols(form)}}


def point_symbols(claim: Claim, letter: str) -> list[str]:
    """A symbol that is no parameter has a space in it, and so clashes with none."""
    return [f"{x} {letter}" for x in claim.shape.coordinates]


def _scale_symbols(form: Form) -> list[str]:
    scales = () if form.has_unit_z else encoding_of(form.system).scales
    return [f"{scale} {form.index}" for scale in scales]


def _curve(claim: Claim, symbols: Mapping[str, Element], one: Element) -> Curve:
    return Curve(claim.shape, {name: symbols[name] for name in claim.parameters}, one)
