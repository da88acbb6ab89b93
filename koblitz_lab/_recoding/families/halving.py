"""Recoders that halve. Outside G's subgroup, where there is no halving, they do without."""

from dataclasses import dataclass
from typing import Any

from koblitz_lab._algebra.bases import HALVING
from koblitz_lab._algebra.ring import ZTau, tau
from koblitz_lab._algebra.tau_digits import native_window, window_digits, window_terms
from koblitz_lab._native.recoders import NativeRecoder, Scaling
from koblitz_lab._plans.buckets import HALVE_AND_ADD
from koblitz_lab._plans.planner import Native
from koblitz_lab._recoding.expansion import Expansion, Reduction
from koblitz_lab._recoding.families.binary import WindowNaf
from koblitz_lab._recoding.families.tau_naf import TauNaf, WindowTauNaf
from koblitz_lab._recoding.recoder import Recoder, Setting, TauAdicRecoder, Windowed
from koblitz_lab._recoding.transducer import Transducer


@dataclass(frozen=True)
class Halving(Windowed, Recoder):
    """Halve-and-add: the wNAF of 2^t k modulo G's order of t bits, read as powers of ½.

    Outside G's subgroup it is `wnaf`.
    """

    name = "halving"
    evaluations = (HALVE_AND_ADD, *Recoder.evaluations)

    def check(self, setting: Setting) -> None:
        if setting.curve:
            setting.curve.require(HALVING)
            self._order(setting)

    def native(self, setting: Setting) -> Native | None:
        doubling = WindowNaf(self.w).native(setting)
        if not setting.in_subgroup:
            return doubling
        order = self._order(setting)
        top = order.bit_length()
        scaling = Scaling(order, 1 << top)
        recoder = NativeRecoder("halving", modulus=scaling, options=(self.w, top), signed=True)
        evaluation = HALVE_AND_ADD if _evaluation(setting) == HALVE_AND_ADD else "interleaved"
        return Native(recoder, doubling.digits, HALVING.eigenvalue, evaluation=evaluation)

    def transducer(self, mu: int) -> Transducer:
        """That of 2^t k, which is as random as k."""
        return WindowNaf(self.w).transducer(mu)

    def recode(self, k: Any, setting: Setting) -> Expansion:
        if type(k) is not int or not setting.in_subgroup:
            return super().recode(k, setting)
        order = self._order(setting)
        recoder, digits, *_ = WindowNaf(self.w).native(setting)
        top = order.bit_length()
        terms = [
            (digits[ref - 1] if ref > 0 else -digits[-ref - 1], (top - exponent,))
            for exponent, ref in reversed(recoder.recode((k % order << top) % order))
        ]
        assert setting.curve
        expansion = Expansion._trusted((HALVING.eigenvalue,), terms)
        return expansion._labelled(self.name, Reduction(setting.curve, (k != 0,)))

    def expand(self, k: int) -> Expansion:
        return WindowNaf(self.w).expand(k)

    def _order(self, setting: Setting) -> int:
        if not setting.curve:
            raise ValueError(f"{self.name} needs curve=, such as 'K-233', for the order of G")
        order = setting.curve.known_period(in_subgroup=True)
        if not order or order % 2 == 0:
            raise ValueError(f"{self.name} needs the order of G, and {setting.curve} has none")
        return order


@dataclass(frozen=True)
class TauHalving(TauAdicRecoder):
    """The wide-double-NAF of Avanzi, Heuberger and Prodinger: terms ±τ^a and ±τ^a/2.

    The width-3 τNAF of kτ̄ has the digits ±τ̄ and ±1, and 1/τ̄ = τ/2. So k has that density, 1/4,
    with one halving in the place of a table. Outside G's subgroup it is `tnaf`.
    """

    name = "tau-halving"
    takes_digits = False
    evaluations = (HALVE_AND_ADD, "interleaved", "rows")

    def check(self, setting: Setting) -> None:
        super().check(setting)
        if setting.curve:
            setting.curve.require(HALVING, self.name)

    def transducer(self, mu: int) -> Transducer:
        """That of kτ̄, which is as random as k."""
        return WindowTauNaf(3).transducer(mu)

    def native(self, setting: Setting) -> Native | None:
        if not (setting.in_subgroup and (modulus := self.modulus(setting))):
            return TauNaf().native(setting)
        mu, evaluation = setting.mu, _evaluation(setting)
        options = _conjugates_sign(mu), 1 if evaluation == HALVE_AND_ADD else 2
        recoder = NativeRecoder("tau_halving", native_window(3, mu), modulus, options, bases=2)
        return Native(recoder, [1], tau(mu), second_base=HALVING.eigenvalue, evaluation=evaluation)

    def expand_for(self, k: ZTau, setting: Setting) -> Expansion:
        return self.expand(k) if setting.in_subgroup else TauNaf().expand(k)

    def expand(self, k: ZTau) -> Expansion:
        base, sign = tau(k.mu), _conjugates_sign(k.mu)
        found = window_terms(k * base.conjugate(), 3)
        whole = [(sign * ref // 2, (exponent, 0)) for exponent, ref in found if abs(ref) == 2]
        halved = [(ref, (exponent + 1, 1)) for exponent, ref in found if abs(ref) == 1]
        return Expansion._trusted((base, HALVING.eigenvalue), whole + halved)


def _conjugates_sign(mu: int) -> int:
    """τ̄ over the second digit of the width-3 τNAF."""
    return 1 if window_digits(3, mu)[1] == tau(mu).conjugate() else -1


def _evaluation(setting: Setting) -> str:
    return (setting.recipe and setting.recipe.evaluation) or HALVE_AND_ADD


RECODERS = [Halving, TauHalving]
