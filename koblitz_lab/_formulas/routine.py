"""Routines: programs lowered to flat lists of steps, which is what every target starts from.

The interpreter's instructions, the core's compiled formulas and the processor's microcode are all
made from them.
"""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import repeat
from types import MappingProxyType
from typing import NamedTuple

from koblitz_lab._formulas.text.program import Constant, Operation, Program

LARGEST_BY_ADDITIONS = 12  # a larger factor is no quicker by additions than by a product
SECOND = 256  # the number of the second operand's first element, among a routine's inputs


class Assignment(NamedTuple):
    """Its value goes by its place in the list. See kl_instruction_op for the kinds."""

    kind: str
    operands: tuple[int, ...] = ()
    number: int = 0  # an input's number, a constant's encoding, or the factor of "times"
    name: str = ""  # the formula's own


class Routine(NamedTuple):
    """It fails where it inverts zero, or one of its guards is zero."""

    steps: Sequence[Assignment]
    outputs: Sequence[int]
    guards: Sequence[int]


def pruned(
    steps: Sequence[Assignment],
    outputs: Sequence[int],
    guards: Sequence[int],
    unread: Sequence[int] = (),
    said_to_read: Mapping[int, int] = MappingProxyType({}),
) -> Routine:
    """Without the steps that none of these needs."""
    needed = {*outputs, *guards, *unread}
    for place in reversed(range(len(steps))):
        if place in needed:
            needed.update(steps[place].operands, [said_to_read.get(place, place)])
    new = {old: place for place, old in enumerate(sorted(needed))}
    kept = [steps[old]._replace(operands=tuple(new[v] for v in steps[old].operands)) for old in new]
    return Routine(kept, [new[old] for old in outputs], [new[old] for old in guards])


class RoutineBuilder:
    """Adds steps, and hands back their places. `p` is the characteristic."""

    def __init__(self, p: int) -> None:
        self._p = p
        self._steps: list[Assignment] = []
        self._unread: dict[int, int] = {}  # of a product by a = 0: the value that it would read
        self.guards: list[int] = []
        self.made_anyway: list[int] = []  # though nothing may read them
        self.free_factor: int | None = None  # a 1 by which formulas multiply for nothing

    def inputs(self, registers: Iterable[int], names: Iterable[str] = repeat("")) -> list[int]:
        named = zip(registers, names, strict=False)
        return [self._add(Assignment("input", (), register, name)) for register, name in named]

    def constant(self, encoding: int) -> int:
        return self._add(Assignment("constant", (), encoding))

    def apply(
        self, program: Program, inputs: Mapping[str, int], parameters: Mapping[str, int]
    ) -> list[int]:
        """The outputs."""
        values = {name: self.constant(encoding) for name, encoding in parameters.items()}
        values |= inputs
        for operation in program.operations:
            if operation.kind == "scale":
                factor, name = operation.operands
                result = self._scaled(values.get(str(factor)), factor, values[str(name)])
            else:
                result = self._step(operation, values)
            values[operation.result] = result
            if not self._steps[result].name:
                self._steps[result] = self._steps[result]._replace(name=operation.result)
        return [values[name] for name in program.outputs]

    def finish(self, outputs: Sequence[int]) -> Routine:
        """Without what a conversion makes and no formula reads."""
        guards = [g for g in dict.fromkeys(self.guards) if not self._known(g)]
        return pruned(self._steps, outputs, guards, self.made_anyway, self._unread)

    def _step(self, operation: Operation, values: Mapping[str, int]) -> int:
        kind = operation.kind
        operands = tuple(
            values[x] if isinstance(x, str) else self._embedded(x) for x in operation.operands
        )
        if kind == "copy":
            return operands[0]
        if kind == "multiply" and self.free_factor in operands:
            return operands[operands[0] == self.free_factor]
        if kind == "negate":
            return self._add(Assignment("subtract", (self.constant(0), *operands)))
        if self._p == 2 and kind == "add" and None not in (known := [*map(self._known, operands)]):
            return self.constant(known[0] ^ known[1])  # type: ignore[operator]
        return self._add(Assignment(kind, operands))

    def _scaled(self, named: int | None, factor: str | Constant, value: int) -> int:
        """By a constant, or by the value of a name: a binary curve's a, or something made of it."""
        if named is not None:
            if self._known(named) == 0:
                self._unread[zero := self.constant(0)] = value  # the formula's cost includes it
                return zero
            return (
                value
                if self._known(named) == 1
                else self._add(Assignment("multiply", (named, value)))
            )
        assert not isinstance(factor, str)
        if abs(factor) == Fraction(1, 2):
            size = self._add(Assignment("halve", (value,)))
        elif isinstance(factor, int) and 1 < abs(factor) <= LARGEST_BY_ADDITIONS:
            size = self._add(Assignment("times", (value,), abs(factor)))
        else:
            return self._add(Assignment("scale", (value, self._embedded(factor))))
        return size if factor > 0 else self._add(Assignment("flip", (size,)))

    def _embedded(self, constant: Constant) -> int:
        if constant.denominator % self._p == 0:
            raise ValueError(
                f"a formula divides by {constant.denominator}, which is 0 on this curve"
            )
        return self.constant(constant.numerator * pow(constant.denominator, -1, self._p) % self._p)

    def _known(self, value: int) -> int | None:
        step = self._steps[value]
        return step.number if step.kind == "constant" else None

    def _add(self, step: Assignment) -> int:
        self._steps.append(step)
        return len(self._steps) - 1
