"""Finite fields to seek counterexamples in, written apart from the C that formulas check."""

from __future__ import annotations

from dataclasses import dataclass
from random import Random

from .group_law import BinaryCurve, Curve, Point, PrimeCurve


@dataclass(frozen=True)
class FieldElement:
    field: PrimeField | BinaryField
    value: int

    def __bool__(self) -> bool:
        return self.value != 0

    def __add__(self, other: FieldElement) -> FieldElement:
        return self.field(self.field.add(self.value, other.value))

    def __sub__(self, other: FieldElement) -> FieldElement:
        return self + -1 * other

    def __mul__(self, other: FieldElement) -> FieldElement:
        return self.field(self.field.multiply(self.value, other.value))

    def __rmul__(self, integer: int) -> FieldElement:
        return self.field(integer % self.field.characteristic) * self

    def __pow__(self, exponent: int) -> FieldElement:
        if exponent < 0:
            if not self:
                raise ZeroDivisionError("zero has no inverse")
            exponent %= self.field.size - 1
        power = self.field(1)
        for bit in f"{exponent:b}":
            power = power * power * self if bit == "1" else power * power
        return power


@dataclass(frozen=True)
class PrimeField:
    """GF(p) for p ≡ 3 (mod 4), where a square root is a power."""

    modulus: int

    @property
    def size(self) -> int:
        return self.modulus

    @property
    def characteristic(self) -> int:
        return self.modulus

    def __call__(self, value: int) -> FieldElement:
        return FieldElement(self, value % self.modulus)

    def add(self, x: int, y: int) -> int:
        return x + y

    def multiply(self, x: int, y: int) -> int:
        return x * y

    def random_curve(self, random: Random, a: int | None) -> Curve:
        while True:
            curve = PrimeCurve(
                random_unit(self, random) if a is None else self(a), random_unit(self, random)
            )
            if 4 * curve.a**3 + 27 * curve.b**2:
                return curve

    def candidate_y(self, curve: Curve, x: FieldElement) -> FieldElement:
        """A y that puts (x, y) on the curve, if any does."""
        y_squared: FieldElement = x**3 + curve.a * x + curve.b
        return y_squared ** ((self.modulus + 1) // 4)


@dataclass(frozen=True)
class BinaryField:
    """GF(2^m) for odd m, where the half-trace solves quadratics. Bit i is the coefficient of zⁱ."""

    modulus: int
    characteristic = 2

    @property
    def degree(self) -> int:
        return self.modulus.bit_length() - 1

    @property
    def size(self) -> int:
        return 1 << self.degree

    def __call__(self, value: int) -> FieldElement:
        return FieldElement(self, value)

    def add(self, x: int, y: int) -> int:
        return x ^ y

    def multiply(self, x: int, y: int) -> int:
        product = 0
        while y:
            if y & 1:
                product ^= x
            x, y = min(x << 1, (x << 1) ^ self.modulus), y >> 1
        return product

    def random_curve(self, random: Random, a: int | None) -> Curve:
        return BinaryCurve(self(a or 0), self(1))

    def candidate_y(self, curve: Curve, x: FieldElement) -> FieldElement:
        """A y that puts (x, y) on the curve, if any does. x is not zero."""
        right_side: FieldElement = x + curve.a + curve.b * x**-2
        half_trace = right_side
        for _ in range(self.degree // 2):
            half_trace = half_trace**4 + right_side
        return x * half_trace


# A small field gives examples that can be checked on paper; a larger one, what that one hides.
SAMPLE_FIELDS: dict[str, tuple[PrimeField | BinaryField, ...]] = {
    "prime": (PrimeField(103), PrimeField(2**31 - 1)),
    "binary": (BinaryField(1 << 7 | 0b11), BinaryField(1 << 17 | 0b1001)),
}


def random_unit(field: PrimeField | BinaryField, random: Random) -> FieldElement:
    return field(random.randrange(1, field.size))


def random_point(field: PrimeField | BinaryField, curve: Curve, random: Random) -> Point:
    while True:
        x = random_unit(field, random)
        P = x, field.candidate_y(curve, x)
        if not curve.equation(*P):
            return curve.negate(P) if random.getrandbits(1) else P
