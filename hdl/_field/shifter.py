"""The shifter, which takes 2^d-th powers in a normal basis."""

from amaranth import Module, Mux, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out


class Shifter(wiring.Component):
    """`power` is `a` to the 2^d, `latency` cycles later. It takes an operand in every cycle."""

    def __init__(self, width: int, shift_bits: int, latency: int) -> None:
        self._latency = latency
        super().__init__({"a": In(width), "d": In(shift_bits), "power": Out(width)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        value, d = self.a, self.d
        per_stage = -(-len(d) // self._latency)
        for first in range(0, len(d), per_stage):
            for bit in range(first, min(first + per_stage, len(d))):
                rotated = Signal.like(value, name="")
                m.d.comb += rotated.eq(Mux(d[bit], value.rotate_left(1 << bit), value))
                value = rotated
            held = Signal(len(value), name=f"stage{first // per_stage}", reset_less=True)
            held_d = Signal(len(d), name="", reset_less=True)
            m.d.sync += [held.eq(value), held_d.eq(d)]
            value, d = held, held_d
        m.d.comb += self.power.eq(value)
        return m
