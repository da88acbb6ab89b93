"""The tuning of the fastest methods on a prime curve: their windows and table sizes."""

from typing import TYPE_CHECKING

from koblitz_lab._curves.fastest import Fastest
from koblitz_lab._native.engine import Engine
from koblitz_lab._native.fastest import FastProducts, RadixTable
from koblitz_lab._native.recoders import NativeRecoder
from koblitz_lab._native.schemes import Scheme
from koblitz_lab.ztau.plans import digit_table

if TYPE_CHECKING:
    from koblitz_lab._curves.prime import PrimeCurve

_TABLE_BYTES = 1_000_000


class PrimeFastest(Fastest):
    def __init__(self, curve: "PrimeCurve", backend: str) -> None:
        super().__init__(Engine.prime(backend, curve.p, curve.a, curve.b), curve._scalar_bytes)
        self._curve = curve

    def scalar(self, k: int) -> bytes:
        period = self._curve._period
        return (k % period if period else k).to_bytes(self.scalar_bytes, "little")

    def _products(self) -> FastProducts:
        bits = self._curve.p.bit_length()
        width = 3 if bits < 32 else 4 if bits < 112 else 5 if bits < 448 else 6
        recoder = NativeRecoder("wnaf", options=(width,))
        tape = digit_table(range(1, 2 ** (width - 1), 2))
        scheme = Scheme(self.engine, recoder, tape, coordinates="jacobian")
        return FastProducts(scheme, scheme, self.scalar_bytes)

    def _generator_table(self) -> RadixTable:
        order = self._curve.order
        bits, entry_bytes = order.bit_length(), max(2 * self.scalar_bytes - 8, 56)

        def size(width: int) -> int:
            return (bits // width + 1) * entry_bytes << (width - 1)

        width = max(w for w in range(2, min(bits + 1, 12)) if size(w) <= _TABLE_BYTES)
        return RadixTable(self.engine, self._curve.G._raw, order, width)
