"""Straight-line programs of three-address operations, and how they run."""

import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal, TypeAlias

Element: TypeAlias = Any  # of any field: it has +, -, *, ** -1 and int * element
Constant: TypeAlias = int | Fraction
Operand: TypeAlias = str | Constant
Kind: TypeAlias = Literal[
    "add", "subtract", "negate", "multiply", "square", "invert", "scale", "copy"
]

_NOTATION: dict[Kind, str] = {
    "add": "{} + {}",
    "subtract": "{} - {}",
    "negate": "-{}",
    "multiply": "{} * {}",
    "square": "{}^2",
    "invert": "1/{}",
    "scale": "{} * {}",
    "copy": "{}",
}

_MEANING: dict[Kind, Callable[..., Element]] = {
    "add": operator.add,
    "subtract": operator.sub,
    "negate": lambda x: -1 * x,
    "multiply": operator.mul,
    "square": lambda x: x * x,
    "invert": lambda x: x**-1,
    "scale": operator.mul,
    "copy": lambda x: x,
}


@dataclass(frozen=True)
class Operation:
    """`result = kind(*operands)`, where an operand is a name or a constant.

    "scale" is a product by a small constant, which comes first. On a binary curve, a is one.
    """

    kind: Kind
    result: str
    operands: tuple[Operand, ...]

    def __str__(self) -> str:
        return f"{self.result} = {_NOTATION[self.kind].format(*self.operands)}"


@dataclass(frozen=True)
class Program:
    """Operations that write each name once, every output among them, and none in vain."""

    operations: tuple[Operation, ...]
    outputs: tuple[str, ...]

    def reads(self, name: str) -> bool:
        return any(name in operation.operands for operation in self.operations)

    def run(self, inputs: Mapping[str, Element], one: Element) -> tuple[Element, ...]:
        """The outputs, computed in the field whose unit is `one`."""
        values = dict(inputs)
        for operation in self.operations:
            operands = [
                values[operand] if isinstance(operand, str) else _embed(operand, one)
                for operand in operation.operands
            ]
            values[operation.result] = _MEANING[operation.kind](*operands)
        return tuple(values[name] for name in self.outputs)


def _embed(constant: Constant, one: Element) -> Element:
    numerator = constant.numerator * one
    if constant.denominator == 1:
        return numerator
    return numerator * (constant.denominator * one) ** -1
