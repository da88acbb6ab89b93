"""The tuning of the fastest methods on a prime curve: their windows and table sizes."""

from collections.abc import Callable
from typing import Any

from koblitz_lab._algebra.lattice import Lattice
from koblitz_lab._curves.kernels.tuning import Kernels
from koblitz_lab._native.fastest import FastProducts
from koblitz_lab._native.recoders import Modulus, NativeRecoder
from koblitz_lab._native.schemes import Scheme
from koblitz_lab._plans.multiples import kernel_table
from koblitz_lab._sharing import built_once


class PrimeKernels(Kernels):
    """`lattice` gives one that splits scalars on G's subgroup, if there is one."""

    def __init__(
        self,
        *arguments: Any,
        field_bits: int,
        lattice: Callable[[], Lattice | None],
        is_whole_group: bool,
    ) -> None:
        super().__init__(*arguments)
        self._field_bits, self._lattice = field_bits, lattice
        self._is_whole_group = is_whole_group

    def _products(self) -> FastProducts:
        return self._split_by(self._lattice() if self._is_whole_group else None)

    @built_once
    def _subgroup_products(self) -> FastProducts:
        found = None if self._is_whole_group else self._lattice()
        return self._split_by(found) if found else self.products

    def _split_by(self, found: Lattice | None) -> FastProducts:
        bits = self._field_bits
        width = 3 if bits < 32 else 4 if bits < 112 else 5 if bits < 448 else 6
        modulus = None
        if found:
            u, v, order = found
            modulus = Modulus.of_lattice(u, v, period=order, scalar_bytes=self.scalar_bytes)
        recoder = NativeRecoder("wnaf", modulus=modulus, options=(width,))
        tape = kernel_table(range(1, 2 ** (width - 1), 2))
        scheme = Scheme(self.engine, tape, recoder, coordinates="jacobian")
        return FastProducts(scheme, scheme, self.scalar_bytes)

    @property
    def _entry_bytes(self) -> int:
        return max(2 * self.scalar_bytes - 8, 56)
