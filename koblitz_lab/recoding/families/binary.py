"""The plain binary expansion."""

from dataclasses import dataclass

from koblitz_lab._native.recoders import NativeRecoder
from koblitz_lab.recoding.expansion import Expansion
from koblitz_lab.recoding.recoder import Native, Recoder, Setting, expansion_from_core

_BINARY = Native(NativeRecoder("binary"), digits=(1,))


@dataclass(frozen=True)
class Binary(Recoder):
    """The bits of k; for a negative k, those of its magnitude, negated."""

    name = "binary"

    def expand(self, k: int) -> Expansion:
        return expansion_from_core(2, _BINARY.recoder.recode(k), _BINARY.digits)

    def native(self, setting: Setting) -> Native:
        return _BINARY


RECODERS = [Binary]
