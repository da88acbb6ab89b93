"""The programmable design's controller, and what takes the place of a converter."""

from collections.abc import Sequence

from amaranth import Module, Signal
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from koblitz_lab.hdl._converter.mailbox import Queue
from koblitz_lab.hdl._field.controller import FieldProcessor
from koblitz_lab.hdl._programmable.routines import LEFT, RIGHT, TARGET


class TapeProcessor(FieldProcessor):
    """Makes the call that each symbol names."""

    def _states(self, m: Module, from_infinity: Signal, to_infinity: Signal) -> None:
        symbols, call = self.symbols, self._datapath.call
        symbol, terms = symbols.payload.symbol, call.payload.terms
        m.d.comb += [
            terms[TARGET].entry.eq(symbol.target),
            terms[TARGET].exponent.eq(symbol.exponent),
        ]
        for term, side in (terms[LEFT], "left"), (terms[RIGHT], "right"):
            m.d.comb += [term.entry.eq(symbol[side]), term.negative.eq(symbol[f"{side}_negative"])]
        with m.State("first"), m.If(symbols.valid):
            m.d.comb += [
                call.valid.eq(1),
                call.payload.routine.eq(symbol.routine),
                symbols.ready.eq(call.ready),
            ]
            m.d.sync += to_infinity.eq(symbol.routine == self._microcode.number("infinity"))
            with m.If(call.ready & symbols.payload.last):
                m.next = "finish"


def tape_payloads(symbols: Sequence[int], layout: data.Layout) -> list[int]:
    """The transfers that give these symbols to a `Loader`."""
    return [*symbols[:-1], symbols[-1] | 1 << layout.size]


class Loader(wiring.Component):
    """Takes a tape, a symbol in each transfer. A further bit at the top marks the last one.

    It has a converter's ports. `converting` is high while a tape comes in.
    """

    def __init__(self, symbol: data.Layout, capacity: int) -> None:
        self._queue = Queue(symbol, capacity)
        super().__init__(
            {
                "scalar": In(stream.Signature(symbol.size + 1)),
                "converting": Out(1),
                "symbols": Out(self._queue.delivered.signature),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.symbol_memory = queue = self._queue
        wiring.connect(m, queue.delivered, wiring.flipped(self.symbols))
        m.d.comb += [
            queue.posted.payload.eq(self.scalar.payload),
            queue.posted.valid.eq(self.scalar.valid & self.converting),
            self.scalar.ready.eq(queue.posted.ready & self.converting),
        ]
        with m.If(queue.published):
            m.d.converter += self.converting.eq(0)
        with m.Elif(self.scalar.valid & queue.has_room):
            m.d.converter += self.converting.eq(1)
        return m
