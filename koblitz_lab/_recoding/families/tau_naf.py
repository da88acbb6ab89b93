"""Solinas's τ-adic non-adjacent forms, and the expansion without signs."""

from dataclasses import dataclass

from koblitz_lab._algebra.ring import ZTau, tau
from koblitz_lab._algebra.tau_digits import native_window, window_digits, window_terms
from koblitz_lab._native.recoders import NativeRecoder
from koblitz_lab._plans.planner import Native
from koblitz_lab._recoding import machines
from koblitz_lab._recoding.expansion import Expansion
from koblitz_lab._recoding.recoder import Setting, TauAdicRecoder, Windowed, expansion_from_core
from koblitz_lab._recoding.transducer import Transducer


class WindowRecoder(TauAdicRecoder):
    """From the low end: at each odd element, take the digit that clears `w` positions."""

    w: int

    def expand(self, k: ZTau) -> Expansion:
        terms = window_terms(k, self.w)
        return expansion_from_core(tau(k.mu), terms, window_digits(self.w, k.mu))

    def transducer(self, mu: int) -> Transducer:
        return machines.window_tau_naf(self.w, mu)

    def native(self, setting: Setting) -> Native | None:
        if not (modulus := self.modulus(setting)):
            return None
        recoder = NativeRecoder("tau", native_window(self.w, setting.mu), modulus)
        return Native(recoder, window_digits(self.w, setting.mu), tau(setting.mu))


@dataclass(frozen=True)
class TauNaf(WindowRecoder):
    """Digits 0 and ±1, with no two adjacent ones nonzero."""

    name = "tnaf"
    w = 2


@dataclass(frozen=True)
class WindowTauNaf(Windowed, WindowRecoder):
    """Digits 0 and ±α_u for odd u < 2^(w−1), with at most one of any w in a row nonzero."""

    name = "wtnaf"


@dataclass(frozen=True)
class TauUnsigned(WindowRecoder):
    """Digits 0 and 1, as in Algorithm 2 of Hanser and Wagner. Every element has just one."""

    name = "tau-unsigned"
    w = 1


RECODERS = [TauNaf, WindowTauNaf, TauUnsigned]
