"""What a design adds to the shared parts: its symbols, its routines, and their controller."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from amaranth import Const, Value
from amaranth.lib import data, wiring

from koblitz_lab._curves.families.koblitz import KoblitzCurve
from koblitz_lab.hdl._field.bases import Basis, Normal
from koblitz_lab.hdl._field.controller import FieldProcessor
from koblitz_lab.hdl._microcode.assembler import Microcode, assemble
from koblitz_lab.hdl._microcode.graph import Graph
from koblitz_lab.hdl._microcode.machine import Machine


@dataclass(frozen=True)
class Design(ABC):
    """The parameters of a processor, which have been checked."""

    curve: KoblitzCurve

    controller: ClassVar[type[FieldProcessor]]

    @property
    def basis(self) -> Basis:
        return Normal(self.curve.field)

    @property
    def microcode(self) -> Microcode:
        microcode: Microcode = self.curve.cached(_scheduled, self)
        return microcode

    @property
    @abstractmethod
    def parameters(self) -> dict[str, Any]:
        """The keyword arguments of `Processor` that make this design."""

    @property
    @abstractmethod
    def machine(self) -> Machine: ...

    @property
    @abstractmethod
    def symbol_layout(self) -> data.Layout: ...

    @property
    @abstractmethod
    def scalar_bits(self) -> int:
        """The width of the `scalar` port."""

    @property
    def capacity(self) -> int:
        """The most calls in a tape, or 0 if the `scalar` port takes no tape but k itself."""
        return 0

    def is_harmless(self, payload: Value) -> Value:
        """Whether this transfer on the `scalar` port leaves later products right."""
        return Const(1)

    @property
    def patience(self) -> int:
        """Far more cycles than any product takes: only a fault makes a test bench wait so long."""
        return 20_000 + 40 * self.curve.m * self.machine.multiplier_latency

    @abstractmethod
    def routines(self) -> dict[str, Graph]:
        """The routines by name. The first is "initialise", which reads the point."""

    @abstractmethod
    def payloads(self, k: int, method: object, options: Mapping[str, object]) -> list[int]:
        """What the host sends on the `scalar` port for one product."""

    @abstractmethod
    def delivered(self, payloads: Sequence[int]) -> list[int]:
        """The symbols that the field processor gets for those."""

    @abstractmethod
    def calls(self, symbols: Sequence[int]) -> list[tuple[str, int]]:
        """The model of the controller: each routine that it calls, and the cycles to the next."""

    @property
    @abstractmethod
    def mailbox(self) -> tuple[data.Layout, int, int]:
        """The symbol, the rows and the capacity of the memory between the two units."""

    @property
    def table_shape(self) -> tuple[int, int]:
        """The words of the converter's ROM, and the bits of each."""
        return 0, 0

    @abstractmethod
    def converter(self) -> wiring.Component: ...

    def field_processor(self) -> FieldProcessor:
        return self.controller(self.basis, self.microcode, self.symbol_layout)

    def cycles(self, symbols: Sequence[int]) -> int:
        return sum(spent for _, spent in self.calls(symbols))

    def _back_to_back(self, routines: Iterable[str]) -> list[tuple[str, int]]:
        """The calls of a controller that waits for one cycle, after "initialise", and no more."""
        lengths = self.microcode.lengths
        first = "initialise", lengths["initialise"] + 1
        return [first, *((name, lengths[name]) for name in routines)]


@dataclass(frozen=True)
class RecodingDesign(Design):
    """A design that takes k itself, and has its one recoder in its converter."""

    @property
    def scalar_bits(self) -> int:
        return self.curve.m

    @abstractmethod
    def symbols(self, k: int) -> list[int]:
        """What the converter must deliver for k, made in software."""

    def payloads(self, k: int, method: object, options: Mapping[str, object]) -> list[int]:
        own = f"the {self.parameters['design']} design has its recoder built in"
        if method is not None:
            raise ValueError(f"{own}, so it takes no method; use design='programmable'")
        if options:
            raise TypeError(f"{own}, so it takes no option {next(iter(options))!r}")
        return [fitted(k, self.curve)]

    def delivered(self, payloads: Sequence[int]) -> list[int]:
        return self.symbols(payloads[0])


def fitted(k: int, curve: KoblitzCurve) -> int:
    """k itself, unless m bits cannot hold it: then k modulo the order."""
    return k if 0 <= k < 1 << curve.m else k % curve.order


def eigenvalue_of_tau(curve: KoblitzCurve) -> int:
    """The integer that τ is on the subgroup."""
    return -curve.delta.a * pow(curve.delta.b, -1, curve.order) % curve.order


def _scheduled(curve: KoblitzCurve, design: Design) -> Microcode:
    return assemble(design.machine, design.routines())
