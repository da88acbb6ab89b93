"""What a design adds to the shared parts: a recoding, its routines, and their controller."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cache

from amaranth.lib import data

from koblitz_lab._curves.koblitz import KoblitzCurve
from koblitz_lab.fields.normal_basis import NormalBasis, normal_basis
from koblitz_lab.hdl._converter.converter import Converter
from koblitz_lab.hdl._field.controller import FieldProcessor
from koblitz_lab.hdl._microcode.assembler import Microcode, assemble
from koblitz_lab.hdl._microcode.graph import Graph
from koblitz_lab.hdl._microcode.machine import Machine


@dataclass(frozen=True)
class Design(ABC):
    """The parameters of a processor, which have been checked."""

    curve: KoblitzCurve
    digit_size: int
    multipliers: int
    w: int

    @property
    def basis(self) -> NormalBasis:
        return normal_basis(self.curve.field)

    @property
    def microcode(self) -> Microcode:
        return _scheduled(self)

    @property
    @abstractmethod
    def machine(self) -> Machine: ...

    @property
    @abstractmethod
    def symbol_layout(self) -> data.Layout: ...

    @abstractmethod
    def routines(self) -> dict[str, Graph]:
        """The routines by name. The first is "initialise", which reads the point."""

    @abstractmethod
    def symbols(self, k: int) -> list[int]:
        """What the converter must deliver for k, made from the software recoder's expansion."""

    @abstractmethod
    def converter(self) -> Converter: ...

    @abstractmethod
    def field_processor(self) -> FieldProcessor: ...


@cache
def _scheduled(design: Design) -> Microcode:
    return assemble(design.machine, design.routines())
