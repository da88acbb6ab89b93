"""The terms of an expansion."""

from typing import Any, NamedTuple

from koblitz_lab._checks import integer
from koblitz_lab.ztau.ring import ZTau

Number = int | ZTau
Digit = Number | tuple[Number, ...]


class Term(NamedTuple):
    """digit · Π baseᵢ^exponentsᵢ."""

    digit: Digit
    exponents: tuple[int, ...]


def number(value: Any, name: str) -> Number:
    return value if isinstance(value, ZTau) else integer(value, name)


def parts(digit: Digit) -> tuple[Number, ...]:
    """A digit's share for each scalar."""
    return digit if isinstance(digit, tuple) else (digit,)
