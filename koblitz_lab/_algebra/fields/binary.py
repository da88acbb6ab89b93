"""The fields GF(2^m), in a polynomial basis."""

from dataclasses import dataclass
from typing import Any, Self

from koblitz_lab._algebra.fields.field import Element, Field
from koblitz_lab._algebra.fields.polynomials import (
    Tail,
    checked_tail,
    lowest_irreducible,
    polynomial_text,
)
from koblitz_lab._checks import brief, integer_in
from koblitz_lab._native.counting import uncounted
from koblitz_lab._native.engine import MAX_DEGREE, Engine, tuned_tail
from koblitz_lab._sharing import shared


class BinaryElement(Element):
    """An element of GF(2^m). Bit i of `int(x)` is the coefficient of z^i.

    >>> x = kl.curve("K-163").field(0b101)
    >>> x * x + x, 2 * x
    (<0x14 in GF(2^163)>, <0x0 in GF(2^163)>)
    """

    __slots__ = ()

    def __neg__(self) -> Self:
        return self

    def sqrt(self) -> Self:
        return self._unary("sqrt")

    def trace(self) -> int:
        """x + x² + x⁴ + … + x^(2^(m−1)), which is 0 or 1."""
        return int(self._unary("trace"))

    def half_trace(self) -> Self:
        """An h with h² + h = x + Tr(x). In a field of even degree, the trace must be 0."""
        with uncounted():
            if self.field.modulus[0] % 2 == 0 and self.trace():
                raise ValueError(f"{self!r} has the trace 1, so in an even degree no half-trace")
        return self._unary("half_trace")

    def _from_integer(self, number: int) -> int:
        if number not in (-1, 0, 1):
            raise ValueError(
                f"adding {brief(number)} to an element of {self.field} is ambiguous;"
                " for the polynomial with those bits, call the field on it"
            )
        return number % 2


@dataclass(frozen=True, repr=False)
class BinaryField(Field):
    """GF(2^m), modulo an irreducible polynomial."""

    degree: int
    _tail: Tail

    @property
    def order(self) -> int:
        return 1 << self.degree

    @property
    def characteristic(self) -> int:
        return 2

    @property
    def polynomial(self) -> int:
        """The modulus; bit i is the coefficient of z^i."""
        return self.order | sum(1 << exponent for exponent in self._tail)

    def __repr__(self) -> str:
        modulus = "" if self._is_default else f" mod {polynomial_text(self.degree, self._tail)}"
        return f"GF(2^{self.degree}){modulus}"

    @property
    def modulus(self) -> tuple[int, ...]:
        return self.degree, *self._tail

    @property
    def _is_default(self) -> bool:
        return self._tail == _default_tail(self.degree)

    def _open(self, backend: str) -> Engine:
        return Engine.binary(backend, self.degree, self._tail, a=0, b=1)

    def _element(self, value: int) -> BinaryElement:
        return BinaryElement(self, value)


binary_field = shared(BinaryField)  # for parameters that are known to be right


def checked_field(m: Any, polynomial: Any, *, least: int) -> BinaryField:
    degree = integer_in(m, "the degree m", least, MAX_DEGREE)
    tail = _default_tail(degree) if polynomial is None else checked_tail(degree, polynomial)
    return binary_field(degree, tail)


def _default_tail(m: int) -> Tail:
    """The tuned polynomials are the lowest irreducibles too, and need no search."""
    return tuned_tail(m) or lowest_irreducible(m)
