"""The programmable processor, put together."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from amaranth import Value
from amaranth.lib import data

from koblitz_lab._curves.group import Point
from koblitz_lab._methods.interface import Plan
from koblitz_lab._methods.registry import single_planner
from koblitz_lab.hdl._design import Design, fitted
from koblitz_lab.hdl._field.bases import BASES, Basis
from koblitz_lab.hdl._microcode.graph import Graph
from koblitz_lab.hdl._microcode.machine import Machine, PolynomialMachine
from koblitz_lab.hdl._packing import packed
from koblitz_lab.hdl._programmable.circuit import Loader, TapeProcessor, tape_payloads
from koblitz_lab.hdl._programmable.program import Program
from koblitz_lab.hdl._programmable.routines import TERMS, routines
from koblitz_lab.hdl._programmable.system import Choice
from koblitz_lab.hdl._programmable.tape import follow

# With the constants and temporaries they fill 1,024 words, and hold every built-in default table.
SLOTS = 126
DEFAULT_METHOD = "wtnaf"


@dataclass(frozen=True)
class ProgrammableDesign(Design):
    """One circuit for all methods: its symbols are calls of routines, which the host has chosen."""

    basis_name: str
    digit_size: int
    multipliers: int
    system: Choice

    controller = TapeProcessor

    @property
    def parameters(self) -> dict[str, object]:
        sizes = {"D": self.digit_size, "multipliers": self.multipliers}
        return {
            "design": "programmable",
            "basis": self.basis_name,
            **(sizes if self.machine.rotates else {}),
            "formulas": self.system.described or None,
        }

    @property
    def basis(self) -> Basis:
        return BASES[self.basis_name](self.curve.field)

    @cached_property
    def machine(self) -> Machine:
        return (Machine if self.basis_name == "normal" else PolynomialMachine)(
            self.curve.m,
            self.digit_size,
            self.multipliers,
            shift_bits=self.curve.m.bit_length(),
            own_write_port=True,
            terms=len(TERMS),
            entries=SLOTS,
            variables=1,
            writes_entries=True,
        )

    @property
    def capacity(self) -> int:
        """The most calls in a product: twice what a doubling and an addition for each bit take."""
        return (1 << max(10, (4 * self.curve.m).bit_length())) - 1

    def is_harmless(self, payload: Value) -> Value:
        """The constants lie just past the slots, and no reset would restore them."""
        return self.symbol_layout(payload[:-1]).target < SLOTS

    @property
    def patience(self) -> int:
        return 20_000 + self.capacity * max(self.microcode.lengths.values())

    @cached_property
    def symbol_layout(self) -> data.Layout:
        slot = range(SLOTS)
        return data.StructLayout(
            {
                "routine": range(len(self.routines())),
                "target": slot,
                "left": slot,
                "left_negative": 1,
                "right": slot,
                "right_negative": 1,
                "exponent": range(self.machine.max_exponent + 1),
            }
        )

    @property
    def scalar_bits(self) -> int:
        return int(self.symbol_layout.size) + 1

    def routines(self) -> dict[str, Graph]:
        return routines(self.machine, int(self.curve.a), self.system)

    def payloads(self, k: int, method: Any, options: Mapping[str, object]) -> list[int]:
        for option in {"coordinates", "formulas"} & set(options):
            raise TypeError(
                f"{option}= is no option here: the circuit's own formulas run, so give formulas="
                " to the Processor"
            )
        P = -self.curve.G  # a method may treat G as a fixed base
        planner = single_planner(DEFAULT_METHOD if method is None else method, options, self.curve)
        symbols = self.symbols(planner((P,)), P, fitted(k, self.curve))
        return tape_payloads(symbols, self.symbol_layout)

    def symbols(self, plan: Plan, P: Point, k: int, *, with_table: bool = True) -> list[int]:
        """The calls that take any point of the subgroup through the method's tape for k."""
        if (tape := plan.tape((k,), (P,))) is None:
            raise ValueError("the method has code of its own, and no tape for the processor to run")
        result, table_calls = follow(tape, P, program := self.program())
        if (multiple := program.multiple(result)) != k % self.curve.order:
            raise ValueError(f"the method's tape for k = {k} gives {multiple}·P")
        program.finish(result)
        return self.encoded(program)[0 if with_table else table_calls :]

    def program(self) -> Program:
        return Program(self.curve, self.microcode.routines, self.machine.max_exponent)

    def encoded(self, program: Program) -> list[int]:
        numbers = {name: number for number, name in enumerate(self.microcode.routines)}
        slots = program.places()
        if (needed := 1 + max(slots.values())) > SLOTS:
            raise ValueError(
                f"the method needs room for {needed} points at once, and the processor has {SLOTS}"
            )
        if len(program.calls) > self.capacity:
            raise ValueError(
                f"the method's tape takes {len(program.calls)} calls of routines, and the"
                f" processor holds {self.capacity}"
            )
        fields = (
            {
                "routine": numbers[routine],
                "target": slots[target],
                "left": slots[left.stored],
                "left_negative": left.negative,
                "right": slots[right.stored],
                "right_negative": right.negative,
                "exponent": exponent,
            }
            for routine, target, left, right, exponent in program.calls
        )
        return packed(self.symbol_layout, fields)

    def delivered(self, payloads: Sequence[int]) -> list[int]:
        return [*payloads[:-1], payloads[-1] ^ 1 << self.symbol_layout.size]

    def calls(self, symbols: Sequence[int]) -> list[tuple[str, int]]:
        names, mask = list(self.microcode.routines), (1 << self.symbol_layout["routine"].width) - 1
        return self._back_to_back(names[symbol & mask] for symbol in symbols)

    @property
    def mailbox(self) -> tuple[data.Layout, int, int]:
        return self.symbol_layout, 1, self.capacity

    def converter(self) -> Loader:
        return Loader(self.symbol_layout, self.capacity)
