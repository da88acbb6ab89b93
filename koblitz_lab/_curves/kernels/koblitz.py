"""The tuning of the fastest methods on a Koblitz curve: their windows and table sizes."""

from typing import Any

from koblitz_lab._algebra.tau_digits import conjugate_digits, window_digits
from koblitz_lab._curves.kernels.binary import BinaryKernels
from koblitz_lab._native.fastest import FastProducts
from koblitz_lab._native.recoders import Modulus, NativeRecoder, Window
from koblitz_lab._native.schemes import Scheme
from koblitz_lab._plans.multiples import kernel_table


class KoblitzKernels(BinaryKernels):
    """The modulus is τ^m − 1, which costs a digit or two and saves the test for the subgroup."""

    def __init__(self, *arguments: Any, m: int, mu: int, modulus: Modulus) -> None:
        super().__init__(*arguments)
        self._m, self._mu, self.modulus = m, mu, modulus

    def _products(self) -> FastProducts:
        m, lanes = self._m, self.engine.lanes
        # Each digit costs a map in every lane, so wide lanes favour fewer digits.
        single_width = 5 if m > 110 * lanes else 4 if m > 36 * lanes else 3
        # Eight lanes would add faster than the cache could bring them a wider window's entries.
        batch_width = 6 if m > 300 and lanes < 8 else 5
        return FastProducts(
            self._scheme(single_width, aligned=False, rows=lanes // 2),
            self._scheme(batch_width, aligned=True, rows=1),
            self.scalar_bytes,
        )

    def _scheme(self, width: int, *, aligned: bool, rows: int) -> Scheme:
        mu = self._mu
        digits = window_digits(width, mu, aligned=True) if aligned else conjugate_digits(width, mu)
        window = Window([(z.a, z.b) for z in digits], mu=mu, width=width, aligned=aligned)
        recoder, tape = NativeRecoder("tau", window, self.modulus), kernel_table(digits)
        return Scheme(self.engine, tape, recoder, rows=rows, row_length=-(-self._m // rows))
