"""The fast processor, put together."""

from collections.abc import Sequence
from dataclasses import dataclass

from amaranth import Module, Signal
from amaranth.lib import data

from koblitz_lab._algebra.ring import ZTau
from koblitz_lab._algebra.tau_digits import window_digits
from koblitz_lab._recoding.registry import recode
from koblitz_lab.hdl._converter.converter import Converter
from koblitz_lab.hdl._converter.expander import Expander, longest_expansion
from koblitz_lab.hdl._converter.mailbox import Mailbox
from koblitz_lab.hdl._design import RecodingDesign
from koblitz_lab.hdl._fast.grouper import Grouper
from koblitz_lab.hdl._fast.routines import routines
from koblitz_lab.hdl._field.controller import FieldProcessor
from koblitz_lab.hdl._microcode.graph import Graph
from koblitz_lab.hdl._microcode.machine import Machine
from koblitz_lab.hdl._packing import packed


class GroupProcessor(FieldProcessor):
    """Copies the first group of terms, which alone may hold infinity, and adds the others."""

    def _states(self, m: Module, from_infinity: Signal, to_infinity: Signal) -> None:
        symbols, call = self.symbols, self._datapath.call
        m.d.comb += call.payload.terms.eq(symbols.payload.symbol)
        for state, routine in ("first", "copy terms"), ("others", "add terms"):
            with m.State(state), m.If(symbols.valid):
                m.d.comb += symbols.ready.eq(call.ready)
                with m.If(symbols.payload.last):
                    self._call(m, routine, then="to affine")
                with m.Else():
                    self._call(m, routine, then="others")
        with m.State("to affine"):
            self._call(m, "to affine", then="finish")
        m.d.sync += to_infinity.eq(self._datapath.zero[0])


@dataclass(frozen=True)
class FastDesign(RecodingDesign):
    """The τNAF of width `w`, with its terms dealt out to independent accumulators."""

    digit_size: int
    multipliers: int
    w: int

    controller = GroupProcessor

    @property
    def parameters(self) -> dict[str, object]:
        sizes = {"D": self.digit_size, "multipliers": self.multipliers, "w": self.w}
        return {"design": "fast", **sizes}

    @property
    def accumulators(self) -> int:
        """Enough independent additions to keep the multipliers busy."""
        return 2 if self.multipliers <= 2 else 3

    @property
    def digits(self) -> tuple[ZTau, ...]:
        return window_digits(self.w, self.curve.mu)

    @property
    def machine(self) -> Machine:
        return Machine(
            self.curve.m,
            self.digit_size,
            self.multipliers,
            shift_bits=longest_expansion(self.curve).bit_length(),
            own_write_port=True,
            terms=self.accumulators,
            entries=1 + len(self.digits),
            variables=4 * self.accumulators,
        )

    @property
    def symbol_layout(self) -> data.Layout:
        return data.ArrayLayout(self.machine.term_layout, self.accumulators)

    def routines(self) -> dict[str, Graph]:
        return routines(self.machine, self.curve, self.digits)

    def symbols(self, k: int) -> list[int]:
        entries: dict[object, dict[str, int]] = {
            sign * digit: {"entry": entry, "negative": sign < 0}
            for entry, digit in enumerate(self.digits, 1)
            for sign in (1, -1)
        }
        expansion = recode(k, "wtnaf", curve=self.curve, w=self.w)
        terms = [
            {**entries[term.digit], "exponent": term.exponents[0]}
            for term in sorted(expansion.terms, key=lambda term: term.exponents)
        ]
        size, layout = self.accumulators, self.machine.term_layout
        words, bits = packed(layout, terms), layout.size
        groups = [words[first : first + size][::-1] for first in range(0, len(words) or 1, size)]
        return [sum(word << i * bits for i, word in enumerate(group)) for group in reversed(groups)]

    def calls(self, symbols: Sequence[int]) -> list[tuple[str, int]]:
        return self._back_to_back(["copy terms", *["add terms"] * (len(symbols) - 1), "to affine"])

    @property
    def mailbox(self) -> tuple[data.Layout, int, int]:
        capacity = longest_expansion(self.curve) // (self.w * self.accumulators) + 1
        return self.symbol_layout, 1, capacity

    def converter(self) -> Converter:
        stages = Expander(self.curve, self.w), Grouper(self.w, self.symbol_layout)
        return Converter(self.curve, stages, Mailbox(*self.mailbox))
