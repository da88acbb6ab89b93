"""The tuning of the fastest methods on a Koblitz curve: their windows and table sizes."""

from typing import TYPE_CHECKING

from koblitz_lab._curves.fastest import Fastest
from koblitz_lab._native.engine import Engine
from koblitz_lab._native.fastest import FastProducts, RadixTable
from koblitz_lab._native.recoders import NativeRecoder
from koblitz_lab._native.schemes import Scheme
from koblitz_lab.ztau.digits import native_window, window_digits
from koblitz_lab.ztau.plans import digit_table

if TYPE_CHECKING:
    from koblitz_lab._curves.koblitz import KoblitzCurve

_TABLE_BYTES = 1_000_000


class KoblitzFastest(Fastest):
    def __init__(self, curve: "KoblitzCurve", backend: str) -> None:
        engine = Engine.binary(backend, curve.m, curve.field._tail, curve.a)
        super().__init__(engine, curve._scalar_bytes)
        self._curve = curve

    def scalar(self, k: int) -> bytes:
        return (k % self._curve.cardinality).to_bytes(self.scalar_bytes, "little")

    def _products(self) -> FastProducts:
        m, lanes = self._curve.m, self.engine.lanes
        # The digits' sums are joined one at a time, so wide lanes favour fewer digits.
        single_width = 5 if m > 142 * lanes else 4
        batch_width = 6 if m > 300 else 5
        return FastProducts(
            self._scheme(single_width, aligned=False, rows=lanes // 2),
            self._scheme(batch_width, aligned=True, rows=1),
            self.scalar_bytes,
        )

    def _scheme(self, width: int, *, aligned: bool, rows: int) -> Scheme:
        curve = self._curve
        window = native_window(width, curve.mu, aligned=aligned)
        # Reducing modulo τ^m − 1 costs a digit or two, and saves the test for the subgroup.
        recoder = NativeRecoder("tau", window, curve._modulus(in_subgroup=False))
        tape = digit_table(window_digits(width, curve.mu, aligned=aligned))
        return Scheme(self.engine, recoder, tape, rows=rows, row_length=-(-curve.m // rows))

    def _generator_table(self) -> RadixTable:
        order = self._curve.order
        bits = order.bit_length()

        def size(width: int) -> int:
            return (bits // width + 1) * 2 * self.scalar_bytes << (width - 1)

        width = max(w for w in range(2, min(bits, 12)) if size(w) <= _TABLE_BYTES)
        return RadixTable(self.engine, self._curve.G._raw, order, width)
