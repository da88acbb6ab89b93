"""From digits to steps: each adds the running point to a bucket, or not, and then moves it on."""

from collections.abc import Iterable, Iterator
from itertools import cycle

from amaranth import Array, Module, Mux, Signal, Value
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from koblitz_lab.hdl._converter.expander import digit_layout
from koblitz_lab.hdl._converter.mailbox import posting_layout
from koblitz_lab.hdl._pipelined.buckets import Buckets


def steps(
    terms: Iterable[tuple[int, int, bool]], buckets: Buckets, longest: int
) -> Iterator[dict[str, int]]:
    """The steps for terms from the low end. None moves the point by more than `longest`.

    A digit's buckets take its terms in turn.
    """
    turns = [cycle(buckets.of_digit(index)) for index in range(len(buckets.copies))]
    step: dict[str, int] = {}
    position = 0
    for exponent, index, negative in terms:
        while position < exponent:
            distance = min(longest, exponent - position)
            yield {**step, "exponent": distance}
            step, position = {}, position + distance
        step = {"adds": 1, "entry": next(turns[index]), "negative": negative}
    yield step


class Stepper(wiring.Component):
    """Posts what `steps` gives. It never waits, since a conversion starts only when the mailbox has
    room for it all; a handshake would be the converter's longest path.
    """

    def __init__(self, buckets: Buckets, step: data.Layout, longest: int) -> None:
        self._buckets, self._longest = buckets, longest
        super().__init__(
            {
                "input": In(stream.Signature(digit_layout(buckets.width))),
                "output": Out(stream.Signature(posting_layout(step, rows=1))),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        digit, posted = self.input.payload, self.output.payload
        step = Signal.like(posted.symbol)
        is_term = digit.entry != 0
        due = digit.end | (is_term & (step.exponent != 0)) | (step.exponent == self._longest)
        m.d.comb += [
            posted.symbol.eq(step),
            posted.end.eq(digit.end),
            self.output.valid.eq(self.input.valid & due),
            self.input.ready.eq(1),
        ]
        with m.If(digit.end):
            m.d.comb += posted.symbol.exponent.eq(0)

        taken = self.input.valid
        entry = self._bucket(m, taken)
        with m.If(taken):
            with m.If(due):
                m.d.sync += [step.eq(0), step.exponent.eq(~digit.end)]
            with m.Else():
                m.d.sync += step.exponent.eq(step.exponent + 1)
            with m.If(is_term):
                m.d.sync += [step.adds.eq(1), step.entry.eq(entry)]
                m.d.sync += step.negative.eq(digit.negative)
        return m

    def _bucket(self, m: Module, taken: Value) -> Value:
        """The one whose turn it is, for the digit on the input."""
        digit, choices = self.input.payload, [0]
        for index in range(len(self._buckets.copies)):
            own = self._buckets.of_digit(index)
            turn = Signal(range(len(own)), name=f"turn{index}")
            choices.append(Array(own)[turn])
            with m.If(taken & digit.end):
                m.d.sync += turn.eq(0)
            with m.Elif(taken & (digit.entry == index + 1)):
                m.d.sync += turn.eq(Mux(turn == len(own) - 1, 0, turn + 1))
        return Array(choices)[digit.entry]
