"""The fields GF(p)."""

from dataclasses import dataclass
from typing import Any, Self

from koblitz_lab._algebra.fields.field import Element, Field
from koblitz_lab._checks import brief, integer
from koblitz_lab._native.counting import note
from koblitz_lab._native.engine import MAX_PRIME_BITS, Engine
from koblitz_lab._sharing import shared


class PrimeElement(Element):
    """An element of GF(p). `int(x)` is its least residue that is not negative.

    >>> x = kl.prime_curve(p=97, a=2, b=3).field(5)
    >>> int(x * x - 30), int(1 / x), int((x * x).sqrt())
    (92, 39, 5)
    """

    __slots__ = ()

    def __neg__(self) -> Self:
        note("negate", [opposite := -self._value % self.field.order], [self._value])
        return type(self)(self.field, opposite)

    def sqrt(self) -> Self:
        """The smaller of the two square roots. It is not counted."""
        root = square_root(self._value, self.field.order)
        if root is None:
            raise ValueError(f"{self._value:#x} is not a square in {self.field}")
        return type(self)(self.field, root)


@dataclass(frozen=True, repr=False)
class PrimeField(Field):
    """GF(p), for an odd prime p."""

    p: int

    @property
    def order(self) -> int:
        return self.p

    @property
    def characteristic(self) -> int:
        return self.p

    def __repr__(self) -> str:
        return f"GF({self.p})" if self.p < 2**64 else f"GF({self.p:#x})"

    @property
    def modulus(self) -> int:
        return self.p

    def _open(self, backend: str) -> Engine:
        return Engine.prime(backend, self.p, a=0, b=1)

    def _element(self, value: int) -> PrimeElement:
        return PrimeElement(self, value)


prime_field = shared(PrimeField)


def checked_prime(p: Any, *, above: int) -> int:
    number = integer(p, "p")
    if number.bit_length() > MAX_PRIME_BITS:
        raise ValueError(f"p may have at most {MAX_PRIME_BITS} bits, got {number.bit_length()}")
    if number <= above:
        raise ValueError(f"p must be a prime above {above}, got {brief(number)}")
    if not is_prime(number):
        raise ValueError(f"p must be prime, got {brief(number)}, which is composite")
    return number


def is_prime(n: int) -> bool:
    """By the test of Baillie, Pomerance, Selfridge and Wagstaff."""
    from flint import fmpz

    return bool(fmpz(n).is_probable_prime())


def square_root(n: int, p: int) -> int | None:
    """The smaller root of n modulo an odd prime, if it has one."""
    from flint import fmpz

    if fmpz(n).jacobi(p) < 0:
        return None
    root = int(fmpz(n).sqrtmod(p))
    return min(root, p - root) % p
