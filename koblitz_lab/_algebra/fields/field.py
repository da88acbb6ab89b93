"""What all finite fields and their elements share."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Self, SupportsIndex

from koblitz_lab._checks import SMALL_CONSTANT_BITS, brief, integer
from koblitz_lab._native.backends import current_backend
from koblitz_lab._native.counting import count_small_product, note
from koblitz_lab._native.engine import Engine
from koblitz_lab._sharing import built_once
from koblitz_lab._stored import as_call


class Field(ABC):
    """A finite field. Calling it gives the element that an integer in [0, order) encodes."""

    @property
    @abstractmethod
    def order(self) -> int: ...

    @property
    @abstractmethod
    def characteristic(self) -> int: ...

    @property
    @abstractmethod
    def modulus(self) -> Any:
        """The prime, or the exponents of the polynomial from high to low."""

    def __reduce__(self) -> tuple[Any, ...]:
        return as_call("field", self.modulus)

    @abstractmethod
    def _open(self, backend: str) -> Engine: ...

    @abstractmethod
    def _element(self, value: int) -> "Element": ...

    def __call__(self, value: "SupportsIndex | Element") -> Any:
        return self._element(self._encoding(value, "a field element"))

    def _encoding(self, value: "SupportsIndex | Element", name: str) -> int:
        if isinstance(value, Element):
            if value.field != self:
                raise ValueError(f"{name} must be in {self}, got an element of {value.field}")
            return int(value)
        number = integer(value, name)
        if not 0 <= number < self.order:
            raise ValueError(f"{name} is out of range for {self}: got {brief(number)}")
        return number

    @built_once
    def byte_length(self) -> int:
        return ((self.order - 1).bit_length() + 7) // 8

    @built_once
    def _engines(self) -> dict[str, Engine]:
        return {}

    def _engine(self) -> Engine:
        backend = current_backend()
        return self._engines.get(backend) or self._engines.setdefault(backend, self._open(backend))


@dataclass(frozen=True, eq=False, repr=False, slots=True)
class Element(ABC):
    """An element of a finite field. `int(x)` is its encoding, and it equals that integer."""

    field: Field
    _value: int

    @abstractmethod
    def __neg__(self) -> Self: ...

    @abstractmethod
    def sqrt(self) -> Self: ...

    def __reduce__(self) -> tuple[Any, ...]:
        return self.field, (self._value,)

    def __int__(self) -> int:
        return self._value

    def __bool__(self) -> bool:
        return bool(self._value)

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Element):
            return self.field == other.field and self._value == other._value
        return self._value == other

    def __hash__(self) -> int:
        return hash(self._value)

    def __repr__(self) -> str:
        return f"<{self._value:#x} in {self.field}>"

    def __format__(self, specification: str) -> str:
        return format(self._value, specification) if specification else repr(self)

    def __add__(self, other: "Self | int") -> Self:
        return self._combine("add", other)

    def __sub__(self, other: "Self | int") -> Self:
        return self._combine("subtract", other)

    def __rsub__(self, other: int) -> Self:
        return -self + other

    def __mul__(self, other: "Self | int") -> Self:
        if not isinstance(other, Element) and hasattr(other, "__index__"):
            return self._times(integer(other, "a factor"))
        return self._unary("sqr") if other is self else self._combine("mul", other)

    __radd__ = __add__
    __rmul__ = __mul__

    def __truediv__(self, other: "Self | int") -> Self:
        if isinstance(other, Element):
            return self * other**-1
        return self._times(1, integer(other, "a divisor"))

    def __rtruediv__(self, other: int) -> Self:
        return self**-1 * other

    def __pow__(self, exponent: int) -> Self:
        exponent = integer(exponent, "the exponent")
        if exponent < 0:
            if not self:
                raise ZeroDivisionError(f"zero has no inverse in {self.field}")
            return self._unary("invert") ** -exponent
        if exponent == 0:
            return type(self)(self.field, 1)
        power = self
        for bit in f"{(exponent - 1) % (self.field.order - 1) + 1:b}"[1:]:
            power = power * power * self if bit == "1" else power * power
        return power

    def _times(self, numerator: int, denominator: int = 1) -> Self:
        """By a constant, which costs what it does in a formula."""
        p, size = self.field.characteristic, max(abs(numerator), abs(denominator))
        is_small = size.bit_length() <= SMALL_CONSTANT_BITS
        if p == 2 and not is_small:
            raise ValueError(
                f"{brief(size)} as a factor or divisor of an element of {self.field} is ambiguous;"
                " for the polynomial with those bits, call the field on it"
            )
        if denominator % p == 0:
            raise ZeroDivisionError(f"zero has no inverse in {self.field}")
        factor = numerator * pow(denominator, -1, p) % p
        if not is_small:
            return self._combine("mul", factor)
        result = self._value * factor % self.field.order
        if p != 2 and numerator not in (0, denominator):
            count_small_product()
            note("times", [result], [self._value, Fraction(numerator, denominator)])
        return type(self)(self.field, result)

    def _unary(self, operation: str) -> Self:
        result = self.field._engine().field(operation, self._value)
        note(operation, [result], [self._value])
        return type(self)(self.field, result)

    def _combine(self, operation: str, other: Any) -> Self:
        if isinstance(other, Element):
            value = self.field._encoding(other, "the other operand")
        elif hasattr(other, "__index__"):
            value = self._from_integer(integer(other, "the other operand"))
        else:
            return NotImplemented  # type: ignore[no-any-return]
        own, second = operation, value
        if operation == "subtract":
            own = "add"
            second = value if self.field.characteristic == 2 else -value % self.field.order
        result = self.field._engine().field(own, self._value, second)
        note(operation, [result], [self._value, value])
        return type(self)(self.field, result)

    def _from_integer(self, number: int) -> int:
        """The encoding of 1 + 1 + … + 1."""
        return number % self.field.characteristic
