"""Concrete points on which a formula goes wrong, and the search for them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from random import Random

from .claim import Claim
from .program import Program
from .sample_fields import (
    SAMPLE_FIELDS,
    BinaryField,
    FieldElement,
    PrimeField,
    random_point,
    random_unit,
)

_TRIALS_PER_FIELD = 12


@dataclass(frozen=True)
class Counterexample:
    """One run of a formula that can be repeated. Field elements are given as integers."""

    field: str
    modulus: int  # p, or the binary field's polynomial with bit i for zⁱ
    a: int
    b: int
    points: tuple[tuple[int, ...], ...]  # affine
    inputs: Mapping[str, int]  # those points in the formula's coordinates
    outputs: Mapping[str, int] | None  # None if the formula divided by zero
    expected_point: tuple[int, ...]  # affine
    expected: Mapping[str, int]  # that point with the formula's own Z3, or with 1 if it has none

    def __str__(self) -> str:
        points = ", ".join(f"{name} = {P}" for name, P in zip("PQ", self.points, strict=False))
        outcome = "a division by zero" if self.outputs is None else _listed(self.outputs)
        return (
            f"curve:    {self._curve()}\n"
            f"points:   {points}\n"
            f"inputs:   {_listed(self.inputs)}\n"
            f"got:      {outcome}\n"
            f"expected: {_listed(self.expected)}, the point {self.expected_point}"
        )

    def _curve(self) -> str:
        if self.field == "prime":
            return f"y² = x³ + {self.a}x + {self.b} over GF({self.modulus})"
        degree = self.modulus.bit_length() - 1
        equation = f"y² + xy = x³{' + x²' if self.a else ''} + 1"
        return f"{equation} over GF(2^{degree}), modulus {self.modulus:#b}"


def find_counterexample(program: Program, claim: Claim) -> Counterexample | None:
    """Try random points, the same ones every time.

    A right formula has exceptional points too, where it divides by zero or gives Z3 = 0. So such
    a run counts against a formula only if every run on curves with that a ends so.
    """
    random = Random(0)
    for a in claim.cases_of_a:
        exceptions = []
        ever_right = False
        for field in SAMPLE_FIELDS[claim.field]:
            for _ in range(_TRIALS_PER_FIELD):
                run = _random_run(program, claim, field, a, random)
                if run is None:
                    continue
                if run.outputs is None or run.outputs.get("Z3") == 0:
                    exceptions.append(run)
                elif run.outputs != run.expected:
                    return run
                else:
                    ever_right = True
        if exceptions and not ever_right:
            return exceptions[0]
    return None


def _random_run(
    program: Program, claim: Claim, field: PrimeField | BinaryField, a: int | None, random: Random
) -> Counterexample | None:
    """The record of one run, right or wrong; None where the affine law has no answer."""
    one = field(1)
    curve = field.random_curve(random, a)
    points = [random_point(field, curve, random) for _ in claim.operands]
    inputs = claim.encode(curve, points, [random_unit(field, random) for _ in points])
    try:
        outputs = program.run(inputs, one)
    except ZeroDivisionError:
        outputs = None
    z = one if outputs is None else claim.output_z(outputs, one) or one
    try:
        expected_point = claim.expected(curve, points)
        expected = claim.result.encode(*expected_point, z, curve.a)
    except ZeroDivisionError:
        return None
    return Counterexample(
        field=claim.field,
        modulus=field.modulus,
        a=curve.a.value,
        b=curve.b.value,
        points=tuple(map(_integers, points)),
        inputs={name: inputs[name].value for name in claim.inputs},
        outputs=None if outputs is None else _named(claim.outputs, outputs),
        expected_point=_integers(expected_point),
        expected=_named(claim.outputs, expected),
    )


def _integers(elements: Iterable[FieldElement]) -> tuple[int, ...]:
    return tuple(element.value for element in elements)


def _named(names: Iterable[str], elements: Iterable[FieldElement]) -> dict[str, int]:
    return dict(zip(names, _integers(elements), strict=True))


def _listed(values: Mapping[str, int]) -> str:
    return ", ".join(f"{name} = {value}" for name, value in values.items())
