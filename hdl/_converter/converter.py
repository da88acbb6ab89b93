"""The conversion unit: from an integer to the symbols that the field processor follows."""

from collections.abc import Sequence

from amaranth import DomainRenamer, Module
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from koblitz_lab._curves.koblitz import KoblitzCurve
from koblitz_lab.hdl._converter.mailbox import Mailbox
from koblitz_lab.hdl._converter.reducer import Reducer


class Converter(wiring.Component):
    """Reduces a scalar, and passes it through `stages` into the mailbox.

    Each stage has an `input` and an `output` stream. All but `symbols` is in the domain
    "converter". A scalar is taken only when the mailbox has room, so a conversion never waits, and
    `converting` is high for just as long as it takes.
    """

    def __init__(
        self, curve: KoblitzCurve, stages: Sequence[wiring.Component], mailbox: Mailbox
    ) -> None:
        self._stages = [Reducer(curve), *stages]
        self._mailbox = mailbox
        super().__init__(
            {
                "scalar": In(stream.Signature(curve.m)),
                "converting": Out(1),
                "symbols": Out(mailbox.delivered.signature),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.symbol_memory = mailbox = self._mailbox
        inputs = [*(stage.input for stage in self._stages), mailbox.posted]
        for stage, following in zip(self._stages, inputs[1:], strict=True):
            m.submodules[type(stage).__name__.lower()] = DomainRenamer("converter")(stage)
            wiring.connect(m, stage.output, following)
        wiring.connect(m, mailbox.delivered, wiring.flipped(self.symbols))

        is_open = mailbox.has_room & ~self.converting
        m.d.comb += [
            inputs[0].payload.eq(self.scalar.payload),
            inputs[0].valid.eq(self.scalar.valid & is_open),
            self.scalar.ready.eq(inputs[0].ready & is_open),
        ]
        with m.If(self.scalar.valid & self.scalar.ready):
            m.d.converter += self.converting.eq(1)
        with m.If(mailbox.published):
            m.d.converter += self.converting.eq(0)
        return m
