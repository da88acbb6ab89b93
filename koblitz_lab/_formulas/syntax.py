"""Reads a formula's text into statements. The text is never given to Python to evaluate.

statement = name "=" sum
sum       = product {("+" | "-") product}
product   = signed {("*" | "/") signed}
signed    = "-" signed | power
power     = atom ["^" exponent]
atom      = name | integer | "(" sum ")"
"""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypeAlias

NAME = re.compile(r"[^\W\d]\w*")
_INTEGER = re.compile(r"[0-9]{1,200}")
_TOKEN = re.compile(rf"{NAME.pattern}|{_INTEGER.pattern}|\S")
_PRINTED_SIGNS = str.maketrans({"·": "*", "×": "*", "−": "-", "²": "^2 ", "³": "^3 ", "⁴": "^4 "})
_MAX_TOKENS = 500  # keeps every walk over an expression within Python's recursion limit


@dataclass(frozen=True)
class Arithmetic:
    operator: str  # one of + - * /
    left: Expression
    right: Expression


@dataclass(frozen=True)
class Negation:
    operand: Expression


@dataclass(frozen=True)
class Power:
    base: Expression
    exponent: int


Expression: TypeAlias = str | int | Arithmetic | Negation | Power


@dataclass(frozen=True)
class Statement:
    line: int
    target: str
    value: Expression


def parse(text: str) -> list[Statement]:
    """The statements of `text`, which line ends or semicolons separate."""
    statements = [_Parser(line, tokens).statement() for line, tokens in tokenize(text)]
    if not statements:
        raise ValueError("the formula is empty; write statements such as X3 = X1^2, one to a line")
    return statements


def tokenize(text: str) -> Iterator[tuple[int, list[str]]]:
    """The line number and the tokens of each statement, without comments."""
    for number, line in enumerate(text.splitlines(), start=1):
        code = line.partition("#")[0].replace("**", "^").translate(_PRINTED_SIGNS)
        for statement in code.split(";"):
            if tokens := _TOKEN.findall(statement):
                yield number, tokens


def subtracts(text: str) -> bool:
    """Whether `text` has a minus sign that is not an exponent's."""
    return any(re.search(r"(?<!\^)(?<!\^\()-", "".join(tokens)) for _, tokens in tokenize(text))


class _Parser:
    """Recursive descent over one statement, with a method for each rule of the grammar."""

    def __init__(self, line: int, tokens: list[str]) -> None:
        self._line = line
        self._tokens = deque(tokens)

    def statement(self) -> Statement:
        too_long = ValueError(
            f"line {self._line}: the statement is too long (the limit is {_MAX_TOKENS} names,"
            " numbers and signs); split it into steps"
        )
        if len(self._tokens) > _MAX_TOKENS:
            raise too_long
        target = self._match(NAME)
        if target is None:
            raise self._expected("a name to assign to")
        self._require("=")
        try:
            value = self._sum()
        except RecursionError:
            raise too_long from None
        if self._tokens:
            raise self._expected("one of + - * / or the end of the statement")
        return Statement(self._line, target, value)

    def _sum(self) -> Expression:
        value = self._product()
        while operator := self._take("+", "-"):
            value = Arithmetic(operator, value, self._product())
        return value

    def _product(self) -> Expression:
        value = self._signed()
        while operator := self._take("*", "/"):
            value = Arithmetic(operator, value, self._signed())
        return value

    def _signed(self) -> Expression:
        return Negation(self._signed()) if self._take("-") else self._power()

    def _power(self) -> Expression:
        base = self._atom()
        return Power(base, self._exponent()) if self._take("^") else base

    def _exponent(self) -> int:
        bracketed = self._take("(")
        sign = -1 if self._take("-") else 1
        digits = self._match(_INTEGER)
        if digits is None:
            raise self._expected("an integer exponent")
        if bracketed:
            self._require(")")
        return sign * int(digits)

    def _atom(self) -> Expression:
        if name := self._match(NAME):
            return name
        if digits := self._match(_INTEGER):
            return int(digits)
        if not self._take("("):
            raise self._expected("a name, an integer or '('")
        value = self._sum()
        self._require(")")
        return value

    def _take(self, *signs: str) -> str | None:
        return self._tokens.popleft() if self._tokens and self._tokens[0] in signs else None

    def _match(self, pattern: re.Pattern[str]) -> str | None:
        found = self._tokens and pattern.fullmatch(self._tokens[0])
        return self._tokens.popleft() if found else None

    def _require(self, sign: str) -> None:
        if not self._take(sign):
            raise self._expected(repr(sign))

    def _expected(self, wanted: str) -> ValueError:
        found = repr(self._tokens[0][:40]) if self._tokens else "the end of the statement"
        return ValueError(f"line {self._line}: expected {wanted}, got {found}")
