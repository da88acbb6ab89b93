"""Recoders of one integer in base 2. A negative one gets its magnitude's digits, negated."""

from abc import abstractmethod
from dataclasses import dataclass

from koblitz_lab._native.recoders import NativeRecoder
from koblitz_lab._plans.planner import Native
from koblitz_lab._recoding import machines
from koblitz_lab._recoding.columns import BITS
from koblitz_lab._recoding.expansion import Expansion
from koblitz_lab._recoding.recoder import Recoder, Setting, Windowed, expansion_from_core
from koblitz_lab._recoding.transducer import Transducer


class IntegerRecoder(Recoder):
    """A recoder in base 2 that the core has."""

    reduces = False

    @abstractmethod
    def native(self, setting: Setting) -> Native: ...

    def expand(self, k: int) -> Expansion:
        recoder, digits, *_ = self.native(Setting())
        return expansion_from_core(2, recoder.recode(k), digits)


def _windowed(function: str, width: int) -> Native:
    return Native(NativeRecoder(function, options=(width,)), range(1, 2 ** (width - 1), 2))


@dataclass(frozen=True)
class Binary(IntegerRecoder):
    """The bits of k."""

    name = "binary"

    def native(self, setting: Setting) -> Native:
        return Native(NativeRecoder("binary"), digits=(1,))

    def transducer(self, mu: int) -> Transducer:
        return machines.copying(BITS)


@dataclass(frozen=True)
class Naf(IntegerRecoder):
    """The non-adjacent form: digits 0 and ±1, with no two adjacent ones nonzero."""

    name = "naf"

    def native(self, setting: Setting) -> Native:
        return _windowed("wnaf", 2)

    def transducer(self, mu: int) -> Transducer:
        return machines.window_naf(2)


@dataclass(frozen=True)
class WindowNaf(Windowed, IntegerRecoder):
    """Odd digits below 2^(w−1) in size, with at most one of any w in a row nonzero."""

    name = "wnaf"

    def native(self, setting: Setting) -> Native:
        return _windowed("wnaf", self.w)

    def transducer(self, mu: int) -> Transducer:
        return machines.window_naf(self.w)


@dataclass(frozen=True)
class Mof(IntegerRecoder):
    """The mutual opposite form, 2k − k bit by bit: its nonzero digits alternate in sign."""

    name = "mof"

    def native(self, setting: Setting) -> Native:
        return Native(NativeRecoder("mof"), digits=(1,))

    def transducer(self, mu: int) -> Transducer:
        return machines.mutual_opposite_form()


@dataclass(frozen=True)
class WindowMof(Windowed, IntegerRecoder):
    """Windows of width w over the MOF, from the high end. It has the wNAF's digits and weight."""

    name = "wmof"

    def native(self, setting: Setting) -> Native:
        return _windowed("wmof", self.w)

    def transducer(self, mu: int) -> Transducer:
        return machines.mutual_opposite_form().then(machines.sliding_window(self.w))


RECODERS = [Binary, Naf, WindowNaf, Mof, WindowMof]
