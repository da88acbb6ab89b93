"""Reduction of a scalar modulo δ."""

from amaranth import Array, Cat, Module, Signal, Value, signed
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from koblitz_lab._algebra.ring import ZTau
from koblitz_lab._curves.families.koblitz import KoblitzCurve

_MULTIPLES = (0, 1, 0, -1)  # what two bits stand for, as a signed number


def remainder_layout(curve: KoblitzCurve) -> data.StructLayout:
    """a + bτ, with room for every step of reducing and expanding it."""
    part = signed(curve.order.bit_length() // 2 + 4)
    return data.StructLayout({"a": part, "b": part})


class Reducer(wiring.Component):
    """Gives the remainder of least norm, in m cycles and four for each of a few corrections.

    It reads k from the top, and keeps r ≡ k modulo δ for the bits so far. Beside r it keeps
    e = r·conj(δ) = n·r/δ, whose leading bits say which multiple of δ to take from r, as in SRT
    division. So it is exact, and needs no multiplier.
    """

    def __init__(self, curve: KoblitzCurve) -> None:
        self._curve = curve
        super().__init__(
            {
                "input": In(stream.Signature(curve.m)),
                "output": Out(stream.Signature(remainder_layout(curve))),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        curve, r = self._curve, self.output.payload
        n, mu, delta = curve.order, curve.mu, curve.delta
        k = Signal(curve.m, reset_less=True)
        bits_left = Signal(range(curve.m))
        # Dividing keeps each part below n. A correction lowers the norm, but may pass 2n.
        e = [Signal(signed(n.bit_length() + 3), name=f"e{i}", reset_less=True) for i in range(2)]

        # One step is r ← 2r + bit − qδ, or r ← r − qδ, for a q with coordinates 0 and ±1.
        doubling, stepping, bit = Signal(), Signal(), Signal()
        q, correction = Signal(4), Signal(4, reset_less=True)
        quotients = [ZTau(a, b, mu) for b in _MULTIPLES for a in _MULTIPLES]
        m.d.comb += bit.eq(doubling & k[-1])
        with m.If(stepping):
            for part, low, name in (r.a, bit, "a"), (r.b, 0, "b"):
                step = Array(getattr(-quotient * delta, name) for quotient in quotients)[q]
                m.d.sync += part.eq(_doubled_if(m, doubling, part, low) + _held(m, step, part))
            for i, s in enumerate((delta.conjugate().a, delta.conjugate().b)):
                steps = Array(one * s - multiple * n for one in (0, 1) for multiple in _MULTIPLES)
                step = steps[Cat(q.word_select(i, 2), bit)]
                m.d.sync += e[i].eq(_doubled_if(m, doubling, e[i], 0) + _held(m, step, e[i]))

        # r has least norm if no neighbour u of 0 has Tr(e·conj(u)) > n·N(u): Solinas's hexagon.
        traces = [
            Signal(signed(len(e[0]) + 3), name=f"trace{i}", reset_less=True) for i in range(3)
        ]
        m.d.sync += [
            traces[0].eq((e[0] << 1) + e[1] if mu == 1 else (e[0] << 1) - e[1]),
            traces[1].eq((e[1] << 2) + e[0] if mu == 1 else (e[1] << 2) - e[0]),
            traces[2].eq(traces[1] - traces[0] if mu == 1 else traces[1] + traces[0]),
            correction.eq(0),
        ]
        for trace, u in zip(traces, (ZTau(1, 0, mu), curve.tau, curve.tau - mu), strict=True):
            with m.If(trace > n * u.norm()):
                m.d.sync += correction.eq(quotients.index(u))
            with m.If(trace < -n * u.norm()):
                m.d.sync += correction.eq(quotients.index(-u))

        with m.FSM():
            with m.State("idle"):
                m.d.comb += self.input.ready.eq(1)
                m.d.sync += [k.eq(self.input.payload), bits_left.eq(curve.m - 1)]
                m.d.sync += [r.eq(0), e[0].eq(0), e[1].eq(0)]
                with m.If(self.input.valid):
                    m.next = "divide"
            with m.State("divide"):
                m.d.comb += [doubling.eq(1), stepping.eq(1), q.eq(Cat(_digit(x, n) for x in e))]
                m.d.sync += [k.eq(k << 1), bits_left.eq(bits_left - 1)]
                with m.If(bits_left == 0):
                    m.next = "two traces"
            for state, following in (
                ("two traces", "third trace"),
                ("third trace", "compare"),
                ("compare", "correct"),
            ):
                with m.State(state):
                    m.next = following
            with m.State("correct"):
                m.d.comb += [stepping.eq(1), q.eq(correction)]
                with m.If(correction != 0):
                    m.next = "two traces"
                with m.Else():
                    m.next = "deliver"
            with m.State("deliver"):
                m.d.comb += self.output.valid.eq(1)
                with m.If(self.output.ready):
                    m.next = "idle"
        return m


def _digit(x: Value, n: int) -> Value:
    """The sign of x, or 0 if x is small: below a bound that is between n/8 and n/4.

    Any bound from |s| to n/2 − |s| keeps |x| ≤ n − |s|, for the coordinate s of conj(δ).
    """
    top = x[n.bit_length() - 3 : n.bit_length() + 1]
    large = top.any() & ~top.all()
    return Cat(large, large & top[-1])


def _doubled_if(m: Module, condition: Value, x: Value, low_bit: Value | int) -> Signal:
    result = _held(m, x, x)
    with m.If(condition):
        m.d.comb += result.eq(Cat(low_bit, x))
    return result


def _held(m: Module, value: Value, like: Value) -> Signal:
    result = Signal(like.shape(), name="")
    m.d.comb += result.eq(value)
    return result
