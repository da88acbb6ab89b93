"""Gathers the nonzero digits into groups, with a term for each accumulator."""

from amaranth import Cat, Module, Signal
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from koblitz_lab.hdl._converter.expander import digit_layout
from koblitz_lab.hdl._converter.mailbox import posting_layout


class Grouper(wiring.Component):
    """Posts every group full but the last, whose other terms name the table's entry 0."""

    def __init__(self, width: int, group: data.ArrayLayout) -> None:
        super().__init__(
            {
                "input": In(stream.Signature(digit_layout(width))),
                "output": Out(stream.Signature(posting_layout(group, rows=1))),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        digit, posted = self.input.payload, self.output.payload
        group = posted.symbol
        term = Signal.like(group[0])
        full = group[len(group) - 1].entry != 0
        m.d.comb += [term.entry.eq(digit.entry), term.negative.eq(digit.negative)]
        position = Signal.like(term.exponent)
        m.d.comb += term.exponent.eq(position)

        with m.If(self.input.valid & (digit.end | (full & (digit.entry != 0)))):
            m.d.comb += self.output.valid.eq(1)
            with m.If(self.output.ready):
                m.d.sync += [group.eq(0), posted.end.eq(digit.end & ~posted.end)]
                m.d.comb += self.input.ready.eq(posted.end)
                with m.If(posted.end):
                    m.d.sync += position.eq(0)
        with m.Elif(self.input.valid):
            m.d.comb += self.input.ready.eq(1)
            m.d.sync += position.eq(position + 1)
            with m.If(digit.entry != 0):
                m.d.sync += group.eq(Cat(term, group))
        return m
