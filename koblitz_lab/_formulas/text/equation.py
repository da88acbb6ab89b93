"""Equations between expressions, and the value of an expression in any field."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Self

from koblitz_lab._formulas.text.program import Constant, Element
from koblitz_lab._formulas.text.syntax import (
    Arithmetic,
    Expression,
    Negation,
    Power,
    Statement,
    parse_equation,
    with_product_signs,
)
from koblitz_lab._stored import stored

# Equations are expanded, so these bound their work. A power of a power counts as one.
_MAX_EXPONENT = 64
_MAX_DEGREE = 256


@stored
@dataclass(frozen=True)
class Equation:
    left: Expression
    right: Expression
    text: str = field(compare=False)

    @classmethod
    def read(cls, text: str) -> Self:
        """Products may be written by juxtaposition."""
        text = with_product_signs(text.strip())
        equation = cls(*parse_equation(text), " = ".join(map(str.strip, text.split("="))))
        if max(map(_exponent, (equation.left, equation.right))) > _MAX_EXPONENT:
            raise ValueError(
                f"an exponent in an equation may be at most {_MAX_EXPONENT}, and so may the product"
                " of nested ones"
            )
        if degree(equation.left, equation.right) > _MAX_DEGREE:
            raise ValueError(f"the degree of an equation may be at most {_MAX_DEGREE}")
        return equation

    def __str__(self) -> str:
        return self.text

    @property
    def names(self) -> tuple[str, ...]:
        return names_in(self.left, self.right)

    @property
    def divisors(self) -> list[Expression]:
        """What must not be zero for the equation to mean anything."""
        return [
            part.right if isinstance(part, Arithmetic) else part.base
            for part in _parts(self.left, self.right)
            if (isinstance(part, Arithmetic) and part.operator == "/")
            or (isinstance(part, Power) and part.exponent < 0)
        ]

    def residue(self, values: Mapping[str, Element], one: Element) -> Element:
        """Zero exactly where the equation holds."""
        return evaluate(self.left, values, one) - evaluate(self.right, values, one)

    def constant(self) -> Constant | None:
        """The value of the only name, if the equation is linear in it, as 2*half = 1 is."""
        if len(self.names) != 1 or {*map(_degrees, (self.left, self.right))} - {(0, 0), (1, 0)}:
            return None
        try:
            at_0, at_1 = (self.residue({self.names[0]: Fraction(x)}, Fraction(1)) for x in (0, 1))
            value: Fraction = at_0 / (at_0 - at_1)
        except ZeroDivisionError:
            return None
        return value.numerator if value.denominator == 1 else value


def evaluate(expression: Expression, values: Mapping[str, Element], one: Element) -> Element:
    match expression:
        case int():
            return expression * one
        case str():
            return values[expression]
        case Negation(operand):
            return -1 * evaluate(operand, values, one)
        case Power(base, exponent):
            x = evaluate(base, values, one)
            return power(x**-1 if exponent < 0 else x, abs(exponent), one)
        case Arithmetic(sign, left, right):
            x, y = evaluate(left, values, one), evaluate(right, values, one)
            if sign in "+-":
                return x + y if sign == "+" else x - y
            return x * (y if sign == "*" else y**-1)


def power(x: Element, exponent: int, one: Element) -> Element:
    """By products alone, since an element need have no power but its inverse."""
    if exponent < 2:
        return x if exponent else one
    root = power(x, exponent // 2, one)
    return root * root * x if exponent % 2 else root * root


def names_in(*expressions: Expression) -> tuple[str, ...]:
    """In the order of first use."""
    return tuple(dict.fromkeys(part for part in _parts(*expressions) if isinstance(part, str)))


def read_before_assigned(statements: Iterable[Statement]) -> set[str]:
    read: set[str] = set()
    assigned: set[str] = set()
    for statement in statements:
        read |= set(names_in(statement.value)) - assigned
        assigned.add(statement.target)
    return read


def degree(*expressions: Expression) -> int:
    """A bound on that of their numerators and denominators, if nothing cancels."""
    return max(max(_degrees(expression)) for expression in expressions)


def _parts(*expressions: Expression) -> Iterator[Expression]:
    waiting = list(reversed(expressions))
    while waiting:
        yield (part := waiting.pop())
        waiting += reversed(_operands(part))


def _operands(expression: Expression) -> tuple[Expression, ...]:
    match expression:
        case Negation(inner) | Power(inner, _):
            return (inner,)
        case Arithmetic(_, left, right):
            return left, right
    return ()


def _exponent(expression: Expression) -> int:
    """The greatest product of nested exponents."""
    inner = 1
    for operand in _operands(expression):
        inner = max(inner, _exponent(operand))
    return inner * (abs(expression.exponent) or 1) if isinstance(expression, Power) else inner


def _degrees(expression: Expression) -> tuple[int, int]:
    """Above the line and below it. The base of a zeroth power counts, since it is worked out."""
    match expression:
        case int() | str():
            return int(isinstance(expression, str)), 0
        case Negation(operand):
            return _degrees(operand)
        case Power(base, exponent):
            (above, below), n = _degrees(base), abs(exponent) or 1
            return (n * below, n * above) if exponent < 0 else (n * above, n * below)
        case Arithmetic(sign, left, right):
            (a, b), (c, d) = _degrees(left), _degrees(right)
            if sign in "+-":
                return max(a + d, b + c), b + d
            return (a + c, b + d) if sign == "*" else (a + d, b + c)
