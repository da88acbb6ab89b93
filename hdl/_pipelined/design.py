"""The pipelined processor, put together."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from amaranth import Cat, Module, Mux, Signal
from amaranth.lib import data

from koblitz_lab._algebra.tau_digits import window_digits
from koblitz_lab.hdl._converter.converter import Converter
from koblitz_lab.hdl._converter.expander import Expander, longest_expansion
from koblitz_lab.hdl._converter.mailbox import Queue
from koblitz_lab.hdl._converter.model import spread_terms
from koblitz_lab.hdl._design import RecodingDesign
from koblitz_lab.hdl._field.bases import Basis, Polynomial
from koblitz_lab.hdl._field.controller import FieldProcessor
from koblitz_lab.hdl._field.parallel_datapath import ParallelDatapath
from koblitz_lab.hdl._microcode.graph import Graph
from koblitz_lab.hdl._microcode.overlap import MOST_STAGES
from koblitz_lab.hdl._microcode.parallel_machine import ParallelMachine
from koblitz_lab.hdl._packing import packed
from koblitz_lab.hdl._pipelined.buckets import Buckets
from koblitz_lab.hdl._pipelined.routines import routines
from koblitz_lab.hdl._pipelined.stepper import Stepper, steps


class StepProcessor(FieldProcessor):
    """Makes a pass through "add term" for each step, and then more until the last has ended."""

    datapath = ParallelDatapath

    def _states(self, m: Module, from_infinity: Signal, to_infinity: Signal) -> None:
        symbols, call = self.symbols, self._datapath.call
        stages = self._microcode.stages["add term"]
        step = Signal.like(symbols.payload.symbol)
        earlier = Signal((stages - 1) * len(step.as_value()))
        m.d.comb += call.payload.terms.eq(Cat(step, earlier))
        m.d.sync += earlier.eq(Mux(call.valid & call.ready, Cat(step, earlier), earlier))

        drains = [*(f"drain {stage}" for stage in range(1, stages)), "to affine"]
        with m.State("first"), m.If(symbols.valid):
            m.d.comb += [symbols.ready.eq(call.ready), step.eq(symbols.payload.symbol)]
            with m.If(symbols.payload.last):
                self._call(m, "add term", then=drains[0])
            with m.Else():
                self._call(m, "add term", then="first")
        for state, following in zip(drains, [*drains[1:], "finish"], strict=True):
            with m.State(state):
                self._call(m, state if following == "finish" else "add term", then=following)
        m.d.sync += to_infinity.eq(self._datapath.zero[0])


@dataclass(frozen=True)
class PipelinedDesign(RecodingDesign):
    """A window of `w` digits, with at least one bucket for each of its 2^(w − 2) digits."""

    multipliers: int
    w: int

    controller = StepProcessor

    @property
    def parameters(self) -> dict[str, object]:
        return {"design": "pipelined", "multipliers": self.multipliers, "w": self.w}

    @property
    def basis(self) -> Basis:
        return Polynomial(self.curve.field)

    @cached_property
    def buckets(self) -> Buckets:
        return Buckets(self.w, self.multipliers)

    @cached_property
    def machine(self) -> ParallelMachine:
        m = self.curve.m
        return ParallelMachine(
            m,
            digit_size=m,
            multipliers=self.multipliers,
            shift_bits=m.bit_length(),
            own_write_port=True,
            terms=MOST_STAGES,
            entries=len(self.buckets),
            variables=0,
            state=self.buckets.state,
        )

    @cached_property
    def symbol_layout(self) -> data.Layout:
        return self.machine.term_layout

    def routines(self) -> dict[str, Graph]:
        digits = window_digits(self.w, self.curve.mu)
        return routines(self.machine, int(self.curve.a), digits, self.buckets)

    def symbols(self, k: int) -> list[int]:
        buckets = self.buckets
        terms = spread_terms(self.curve.reduce(k), self.w, buckets.copies, buckets.spacing)
        return packed(self.symbol_layout, steps(terms, buckets, self.machine.max_exponent))

    def calls(self, symbols: Sequence[int]) -> list[tuple[str, int]]:
        passes = len(symbols) + self.microcode.stages["add term"] - 1
        return self._back_to_back([*["add term"] * passes, "to affine"])

    @property
    def mailbox(self) -> tuple[data.Layout, int, int]:
        return self.symbol_layout, 1, longest_expansion(self.curve) // (self.w - 1) + 2

    def converter(self) -> Converter:
        layout, _, capacity = self.mailbox
        stages = (
            Expander(self.curve, self.w, self.buckets.copies, self.buckets.spacing),
            Stepper(self.buckets, layout, self.machine.max_exponent),
        )
        return Converter(self.curve, stages, Queue(layout, capacity), reduces_ahead=True)
