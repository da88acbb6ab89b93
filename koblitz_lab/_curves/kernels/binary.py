"""The tuning of the fastest methods on a binary curve."""

from koblitz_lab._curves.kernels.tuning import Kernels
from koblitz_lab._native.fastest import FastProducts
from koblitz_lab._native.schemes import Scheme
from koblitz_lab._plans.multiples import kernel_table


class BinaryKernels(Kernels):
    def _products(self) -> FastProducts:
        """A ladder has no digits, so its scheme only names the curve."""
        scheme = Scheme(self.engine, kernel_table([1]))
        return FastProducts(scheme, scheme, self.scalar_bytes)

    @property
    def _entry_bytes(self) -> int:
        return 2 * self.scalar_bytes
