"""Turns statements into a program: one operation at a time, constants folded, dead code gone.

Equal subexpressions are not merged, so a formula costs what its author wrote.
"""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import count

from koblitz_lab._checks import SMALL_CONSTANT_BITS, brief
from koblitz_lab._formulas.text.claim import Claim
from koblitz_lab._formulas.text.program import Constant, Kind, Operand, Operation, Program
from koblitz_lab._formulas.text.syntax import Arithmetic, Expression, Negation, Power, Statement

MAX_CONSTANT_BITS = 4096
MAX_OPERATIONS = 2**18


def lower(statements: Sequence[Statement], claim: Claim, *, any_b: bool = False) -> Program:
    """The program of `statements`, with the inputs and outputs that `claim` calls for.

    In the package's own binary systems it is the program for b = 1, unless `any_b` is set.
    """
    constants = ({"b": 1} if claim.b_defaults_to_1 and not any_b else {}) | claim.constants
    builder = _Builder(claim, constants)
    for statement in statements:
        try:
            builder.assign(statement.target, statement.value)
        except ValueError as error:
            raise ValueError(f"line {statement.line}: {error}") from None
    return builder.finish()


class _Builder:
    """Collects operations. Their results are numbered at first, and named in `finish`."""

    def __init__(self, claim: Claim, constants: Mapping[str, Constant]) -> None:
        """`constants` are the parameters that are folded in."""
        self._given, self._outputs = (*claim.inputs, *claim.parameters), claim.outputs
        self._binary = claim.field == "binary"
        self._operations: list[Operation] = []
        self._labels: dict[str, str] = {}  # result -> the name that the author gave it
        # The values known to be 0 or 1, as a is on every standard curve.
        self._bits = set(claim.shape.coefficients[:1] if self._binary else ())
        # The inputs and outputs that may be written in lower case.
        forms = (form for form in (*claim.operands, *claim.results) if form.is_affine)
        affine = (name for form in forms for name in form.names.values())
        self._affine = {name for name in affine if name.lower() not in claim.parameters}
        self._scope: dict[str, Operand] = {
            **{name.lower(): name for name in claim.inputs if name in self._affine},
            **{name: name for name in self._given},
            **constants,
        }

    def assign(self, target: str, expression: Expression) -> None:
        value = self._scope[target] = self._evaluate(expression)
        if isinstance(value, str):
            self._labels.setdefault(value, target)

    def finish(self) -> Program:
        names = {name: name for name in self._given}
        outputs = []
        for name in self._outputs:
            value = self._output(name)
            if not isinstance(value, str) or value in names:
                value = self._emit("copy", value)
            names[value] = name
            outputs.append(value)
        live = _needed_for(outputs, self._operations)
        self._name_the_rest(live, names)
        return Program(tuple(_renamed(operation, names) for operation in live), self._outputs)

    def _output(self, name: str) -> Operand:
        for spelling in (name, name.lower()) if name in self._affine else (name,):
            if spelling in self._scope:
                return self._scope[spelling]
        outputs = ", ".join(self._outputs)
        raise ValueError(f"the formula never assigns {name}; its outputs are {outputs}")

    def _name_the_rest(self, operations: Sequence[Operation], names: dict[str, str]) -> None:
        taken = set(names.values())
        temporaries = (f"t{n}" for n in count(1) if f"t{n}" not in self._scope)
        for result in (operation.result for operation in operations):
            if result not in names:
                label = self._labels.get(result)
                names[result] = next(temporaries) if label is None or label in taken else label
                taken.add(names[result])

    def _evaluate(self, expression: Expression) -> Operand:
        match expression:
            case int() if self._binary and expression.bit_length() > SMALL_CONSTANT_BITS:
                raise ValueError(
                    f"{brief(expression)} is ambiguous in a binary field, where an integer is taken"
                    " modulo 2; make it a parameter"
                )
            case int():
                return self._constant(expression)
            case str():
                return self._look_up(expression)
            case Negation(operand):
                return self._negate(self._evaluate(operand))
            case Power(base, exponent):
                return self._power(self._evaluate(base), exponent)
            case Arithmetic(operator, left, right):
                combine = {
                    "+": self._add,
                    "-": self._subtract,
                    "*": self._multiply,
                    "/": self._divide,
                }[operator]
                return combine(self._evaluate(left), self._evaluate(right))

    def _look_up(self, name: str) -> Operand:
        if name not in self._scope:
            *others, last = self._given
            inputs = f"{', '.join(others)} and {last}"
            raise ValueError(f"{name} is read before it is assigned; the inputs are {inputs}")
        return self._scope[name]

    def _add(self, x: Operand, y: Operand) -> Operand:
        if not isinstance(x, str) and not isinstance(y, str):
            return self._constant(x + y)
        if x == 0 or y == 0:
            return x or y
        return self._emit("add", x, y)

    def _subtract(self, x: Operand, y: Operand) -> Operand:
        if self._binary or y == 0:
            return self._add(x, y)
        if not isinstance(x, str) and not isinstance(y, str):
            return self._constant(x - y)
        return self._negate(y) if x == 0 else self._emit("subtract", x, y)

    def _negate(self, x: Operand) -> Operand:
        if self._binary:
            return x
        return self._emit("negate", x) if isinstance(x, str) else -x

    def _multiply(self, x: Operand, y: Operand) -> Operand:
        if not isinstance(x, str) and not isinstance(y, str):
            return self._constant(x * y)
        if self._is_small(y) and isinstance(x, str):
            x, y = y, x
        if x == 0:
            return 0
        if x == 1:
            return y
        if self._is_small(x):
            return self._emit("scale", x, y)
        return self._emit("square", x) if x == y else self._emit("multiply", x, y)

    def _divide(self, x: Operand, y: Operand) -> Operand:
        return self._multiply(x, self._invert(y))

    def _invert(self, x: Operand) -> Operand:
        if x == 0:
            hint = " (even numbers are zero in a binary field)" if self._binary else ""
            raise ValueError(f"division by zero{hint}")
        return self._emit("invert", x) if isinstance(x, str) else self._constant(1 / Fraction(x))

    def _power(self, x: Operand, exponent: int) -> Operand:
        base = self._invert(x) if exponent < 0 else x
        power: Operand = 1
        for bit in f"{abs(exponent):b}":
            power = self._multiply(power, power)
            if bit == "1":
                power = self._multiply(power, base)
        return power

    def _constant(self, value: Constant) -> Constant:
        if self._binary:
            return value.numerator % 2
        if _bit_length(value) > MAX_CONSTANT_BITS:
            raise ValueError(f"a constant has more than {MAX_CONSTANT_BITS} bits")
        return value.numerator if value.denominator == 1 else value

    def _is_small(self, x: Operand) -> bool:
        return x in self._bits if isinstance(x, str) else _bit_length(x) <= SMALL_CONSTANT_BITS

    def _emit(self, kind: Kind, *operands: Operand) -> str:
        if len(self._operations) == MAX_OPERATIONS:
            raise ValueError(f"the limit for a formula is {MAX_OPERATIONS:,} operations")
        result = f"#{len(self._operations)}"
        self._operations.append(Operation(kind, result, operands))
        if self._binary and all(map(self._is_small, operands)):
            self._bits.add(result)
        return result


def _bit_length(constant: Constant) -> int:
    return max(constant.numerator.bit_length(), constant.denominator.bit_length())


def _needed_for(outputs: Iterable[str], operations: Sequence[Operation]) -> list[Operation]:
    needed: set[Operand] = set(outputs)
    for operation in reversed(operations):
        if operation.result in needed:
            needed.update(operation.operands)
    return [operation for operation in operations if operation.result in needed]


def _renamed(operation: Operation, names: Mapping[str, str]) -> Operation:
    operands = tuple(names[x] if isinstance(x, str) else x for x in operation.operands)
    return Operation(operation.kind, names[operation.result], operands)
