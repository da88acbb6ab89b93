"""The field arithmetic processor: storage, three kinds of unit, and the ROM that orders them."""

from amaranth import Array, Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import data, stream, wiring
from amaranth.lib.memory import Memory
from amaranth.lib.wiring import In, Out

from koblitz_lab.fields.normal_basis import NormalBasis
from koblitz_lab.hdl._field.multiplier import Multiplier
from koblitz_lab.hdl._field.shifter import Shifter
from koblitz_lab.hdl._microcode.assembler import Microcode
from koblitz_lab.hdl._microcode.machine import ENTRY_BITS


class Datapath(wiring.Component):
    """Runs the routine that `call` names, from the next cycle on.

    `call.ready` is high in a routine's last cycle and when idle. By then `zero` holds the flags of
    the routine's test. What a routine shows is on `shown` from the cycle after, until the next
    routine. `x` and `y` must hold still during a routine that reads them.
    """

    def __init__(self, basis: NormalBasis, microcode: Microcode) -> None:
        self._basis = basis
        self._microcode = microcode
        machine = microcode.machine
        terms = data.ArrayLayout(machine.term_layout, machine.terms)
        call = data.StructLayout({"routine": range(len(microcode.routines)), "terms": terms})
        super().__init__(
            {
                "call": In(stream.Signature(call)),
                "x": In(machine.m),
                "y": In(machine.m),
                "zero": Out(2),
                "shown": Out(data.ArrayLayout(machine.m, 2)),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        machine = self._microcode.machine
        order, terms = self._sequence(m)

        def term(number: Value) -> data.View:
            chosen = Signal(machine.term_layout, name="")
            m.d.comb += chosen.eq(Array([0, *(t.as_value() for t in terms)])[number])
            return chosen

        def address(operand: data.View) -> Value:
            chosen = term(operand.term)
            offset = Cat(chosen.negative & operand.signed, Const(0, ENTRY_BITS - 1), chosen.entry)
            return operand.address ^ offset

        constants = [0] * machine.one.address + [(1 << machine.m) - 1]
        m.submodules.storage = storage = Memory(
            shape=machine.m, depth=self._microcode.words, init=constants
        )
        a, b, write = storage.read_port(), storage.read_port(), storage.write_port()
        m.d.comb += [
            a.addr.eq(address(order.a)),
            a.en.eq(order.read),
            b.addr.eq(address(order.b)),
            write.en.eq(order.write),
            self.shown.eq(Cat(a.data, b.data)),
        ]
        if machine.own_write_port:
            m.d.comb += [b.en.eq(order.read), write.addr.eq(order.target)]
        else:
            m.d.comb += [b.en.eq(order.read & ~order.write), write.addr.eq(b.addr)]

        # The operands arrive a cycle after the order, so the units get their orders late too.
        multiply = Signal(machine.multipliers)
        test = Signal()
        total = Signal(machine.m, reset_less=True)
        m.submodules.shifter = shifter = Shifter(
            machine.m, machine.shift_bits, machine.shifter_latency
        )
        m.d.comb += shifter.a.eq(a.data)
        m.d.sync += [
            multiply.eq(order.multiply),
            test.eq(order.test),
            shifter.d.eq(order.shift.amount | term(order.shift.term).exponent),
            total.eq(a.data ^ b.data),
        ]
        with m.If(test):
            m.d.sync += self.zero.eq(Cat(a.data == 0, b.data == 0))

        results = {"add": total, "shift": shifter.power, "x": self.x, "y": self.y}
        for i in range(machine.multipliers):
            m.submodules[f"multiplier{i}"] = unit = Multiplier(self._basis, machine.digit_size)
            m.d.comb += [unit.start.eq(multiply[i]), unit.a.eq(a.data), unit.b.eq(b.data)]
            results[f"multiply{i}"] = unit.product
        m.d.comb += write.data.eq(Array(results[name] for name in machine.sources)[order.source])
        return m

    def _sequence(self, m: Module) -> tuple[data.View, data.View]:
        """This cycle's instruction, and the terms of the call that it belongs to."""
        microcode, call = self._microcode, self.call
        layout, contents = microcode.layout, microcode.rom
        m.submodules.rom = rom = Memory(shape=layout.size, depth=len(contents), init=contents)
        fetch = rom.read_port()
        order = data.View(layout, fetch.data)

        following = Signal.like(fetch.addr)
        started = Signal()  # a memory's output has no reset, so this stands in for one
        terms = Signal.like(call.payload.terms)
        entry = Array(map(microcode.entry, microcode.routines))[call.payload.routine]
        m.d.comb += [
            call.ready.eq(~(order.more & started)),
            fetch.addr.eq(Mux(call.ready, Mux(call.valid, entry, 0), following)),
        ]
        m.d.sync += [following.eq(fetch.addr + 1), started.eq(1)]
        with m.If(call.ready):
            m.d.sync += terms.eq(call.payload.terms)
        return order, terms
