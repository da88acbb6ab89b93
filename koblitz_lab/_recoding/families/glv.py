"""The recoder of Gallant, Lambert and Vanstone, in the bases 2 and φ."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from koblitz_lab._algebra.lattice import lattice
from koblitz_lab._algebra.ring import ZPhi
from koblitz_lab._native.recoders import Modulus, NativeRecoder
from koblitz_lab._plans.layout import TABULATING
from koblitz_lab._plans.planner import Native
from koblitz_lab._recoding.expansion import Expansion, Reduction
from koblitz_lab._recoding.families.binary import WindowNaf
from koblitz_lab._recoding.recoder import Recoder, Setting, Windowed
from koblitz_lab._recoding.terms import Digit


@dataclass(frozen=True)
class Glv(Windowed, Recoder):
    """k as a + bφ, where a and b have half its length, and each of them as a wNAF.

    The halves share their doublings, and the table of φP is the image of P's. Outside G's subgroup,
    where φ has no eigenvalue, k stays whole.
    """

    name = "glv"

    def check(self, setting: Setting) -> None:
        self._phi(setting).eigenvalue  # noqa: B018

    def digit_set(self, setting: Setting) -> Sequence[Digit]:
        return WindowNaf(self.w).native(setting).digits

    def native(self, setting: Setting) -> Native | None:
        whole, phi = WindowNaf(self.w).native(setting), self._phi(setting)
        if not setting.in_subgroup:
            return whole
        evaluation = (setting.recipe and setting.recipe.evaluation) or whole.evaluation
        if evaluation not in TABULATING:
            return None  # Python tells whether the terms are a chain
        assert setting.curve
        modulus = _splitting(setting.curve.order, phi.eigenvalue)
        recoder = NativeRecoder("glv", modulus=modulus, options=(self.w,), signed=True, bases=2)
        return Native(recoder, whole.digits, second_base=phi, evaluation=evaluation)

    def recode(self, k: Any, setting: Setting) -> Expansion:
        if type(k) is not int:
            raise TypeError(f"{self.name} recodes integers, not elements of Z[τ]")
        phi, curve = self._phi(setting), setting.curve
        assert curve
        if not setting.in_subgroup:
            return self.expand(phi.ring(k, 0))._labelled(self.name, None)
        short = phi.ring(*lattice(curve.order, phi.eigenvalue).split(k))
        return self.expand(short)._labelled(self.name, Reduction(curve, (short != k,)))

    def expand(self, k: ZPhi) -> Expansion:
        recoder, digits, *_ = WindowNaf(self.w).native(Setting())
        terms = [
            (digits[ref - 1] if ref > 0 else -digits[-ref - 1], (exponent, row))
            for row, half in enumerate((k.a, k.b))
            for exponent, ref in recoder.recode(half)
        ]
        return Expansion._trusted((2, k.ring(0, 1)), terms)

    def _phi(self, setting: Setting) -> ZPhi:
        if not setting.curve:
            raise ValueError(f"{self.name} needs curve=, such as 'secp256k1', for its endomorphism")
        return setting.curve.endomorphism


@lru_cache(maxsize=64)
def _splitting(order: int, eigenvalue: int) -> Modulus:
    u, v, _ = lattice(order, eigenvalue)
    return Modulus.of_lattice(u, v, period=order, scalar_bytes=8 * (order.bit_length() // 64 + 1))


RECODERS = [Glv]
