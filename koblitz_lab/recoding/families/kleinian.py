"""The recoders of Dimitrov et al. (2006) into the bases τ and τ − μ."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from koblitz_lab._native.kleinian import Expander
from koblitz_lab._plugins import settle
from koblitz_lab.recoding.expansion import Expansion
from koblitz_lab.recoding.kleinian import (
    blocking_expander,
    checked_block_width,
    checked_max_b,
    kleinian_expansion,
)
from koblitz_lab.recoding.recoder import Setting, TauAdicRecoder
from koblitz_lab.ztau.ring import ZTau


class KleinianRecoder(TauAdicRecoder):
    """A recoder into terms ±τ^a (τ − μ)^b, which runs in the core."""

    @abstractmethod
    def expander(self, mu: int, bits: int) -> Expander:
        """The recoder in the core, for norms below 2^bits."""

    def expand(self, k: ZTau) -> Expansion:
        terms = self.expander(k.mu, k.norm().bit_length()).expand((k.a, k.b))
        return kleinian_expansion(terms, k.mu)

    def weights(self, scalars: Sequence[Any], setting: Setting) -> list[int]:
        if not (modulus := self.modulus(setting)):
            return super().weights(scalars, setting)
        return self.expander(setting.mu, modulus.period.bit_length()).weights(scalars, modulus)


@dataclass(frozen=True)
class Blocking(KleinianRecoder):
    """Algorithm 4: each block of `w` unsigned digits becomes its entry in `block_table`."""

    name = "blocking"

    w: int = 10
    max_b: int = 6

    def __post_init__(self) -> None:
        settle(self, w=checked_block_width(self.w), max_b=checked_max_b(self.max_b))

    def expander(self, mu: int, bits: int) -> Expander:
        return blocking_expander(self.w, self.max_b, mu)


RECODERS = [Blocking]
