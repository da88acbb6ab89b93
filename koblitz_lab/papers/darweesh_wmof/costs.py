"""Costs as expressions in M, S and I. Every one comes from counting what the core does."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from itertools import product
from operator import add
from typing import Any, TypeAlias

import sympy

from koblitz_lab._curves.group import Point
from koblitz_lab._curves.named import checked_curve
from koblitz_lab._methods.direct import direct_double
from koblitz_lab.papers._statistics import cost_of
from koblitz_lab.report import expression
from koblitz_lab.report._value import Value

Expression: TypeAlias = Any

M, S, I, n, n2, r, t, w = sympy.symbols("M S I n n2 r t w")
UNITS = {"S": S, "M": M, "I": I}
CHEAP_SQUARING = sympy.Rational(4, 5)  # S/M in section 3


def counted(function: Callable[..., object], *arguments: object) -> Expression:
    cost = cost_of(function, *arguments)
    return cost.M * M + cost.S * S + cost.I * I


def symbolic(text: str, value: Expression = None) -> Value:
    """A figure that is compared as a rational function. Without a value, the text gives it."""
    if value is None:
        from sympy.parsing import sympy_parser as parser

        names = {str(symbol): symbol for symbol in (M, S, I, n, n2, r, t, w)}
        rules = (*parser.standard_transformations, parser.implicit_multiplication)
        value = parser.parse_expr(text.replace("−", "-"), names, (*rules, parser.rationalize))
    return expression(text, equals=sympy.cancel(value))


def shown(value: Expression) -> Value:
    """A computed expression, written as the paper writes its own."""
    top, bottom = sympy.fraction(sympy.cancel(value))
    if bottom.has(M):
        text = f"({shown(top).text})/({shown(bottom).text})"
    elif top.has(M):
        parts = [(top.expand().coeff(unit) / bottom, unit) for unit in (M, S, I)]
        text = " + ".join(f"{_coefficient(factor)}{unit}" for factor, unit in parts if factor)
    else:
        text = str(value if bottom == 1 else sympy.factor(value))
    return symbolic(text.replace("*", "").replace("-", "−"), value)


def in_products(cost: Expression, squaring: Expression) -> Expression:
    """The cost in units of M, with r for I/M."""
    return cost.subs({S: squaring, M: 1, I: r})


def break_even(ours: Expression, other: Expression, squaring: Expression) -> Expression:
    """The I/M at which two costs are equal."""
    (ratio,) = sympy.solve(in_products(ours - other, squaring), r)
    return ratio


def addition() -> Expression:
    return counted(add, *operands())


def doubling() -> Expression:
    P, _ = operands()
    return counted(add, P, P)


def direct(before: int, after: int) -> Expression:
    """Algorithm 3.1."""
    P, Q = operands()
    return counted(direct_double, P, before, Q, after)


def sakai_sakurai(before: int, after: int = 0) -> Expression:
    P, _ = operands()
    return counted(direct_double, P, before + after)


def one_at_a_time(times: int) -> Expression:
    return times * doubling() + addition()


def doubled_apart(before: int, after: int) -> Expression:
    """The baseline of Table 3.2: 2^(n1 + n2) P + 2^n2 Q."""
    return sakai_sakurai(before, after) + sakai_sakurai(after) + addition()


def doubled_in_turn(before: int, after: int) -> Expression:
    return sakai_sakurai(before) + addition() + sakai_sakurai(after)


@cache
def in_general(cost: Callable[[int, int], Expression], *, adds_last: bool = False) -> Expression:
    """A cost in n = n1 + n2 and n2, from its counts for n1 and n2 up to 5."""
    if adds_last:
        return _linear([n], {(before,): cost(before, 0) for before in range(1, 6)})
    cases = product(range(1, 6), repeat=2)
    return _linear([n, n2], {(one + two, two): cost(one, two) for one, two in cases})


def affine_wmof() -> Expression:
    """A doubling for each of t bits, and an addition for each term."""
    return t * doubling() + t / (w + 1) * addition()


def direct_wmof() -> Expression:
    """For each w + 1 bits, a window and one zero."""
    return t / (w + 1) * (in_general(direct).subs(n, w) + doubling())


@cache
def operands() -> tuple[Point, Point]:
    curve = checked_curve("secp160r1")
    return curve.random_point(1), curve.random_point(2)


def _linear(symbols: Sequence[Expression], values: Mapping[Any, Expression]) -> Expression:
    """The linear function with these values. There are more than enough, so it may not exist."""
    constant, *slopes = unknowns = sympy.symbols(f"c:{len(symbols) + 1}")

    def at(place: Sequence[Expression]) -> Expression:
        return constant + sum(slope * x for slope, x in zip(slopes, place, strict=True))

    (solution,) = sympy.linsolve([at(place) - value for place, value in values.items()], unknowns)
    return sympy.expand(at(symbols).subs(dict(zip(unknowns, solution, strict=True))))


def _coefficient(factor: Expression) -> str:
    return "" if factor == 1 else str(factor) if factor.is_Atom else f"({factor})"
