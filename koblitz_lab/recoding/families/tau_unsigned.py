"""The τ-adic expansion without signs."""

from dataclasses import dataclass

from koblitz_lab.recoding.families.tau_naf import WindowRecoder


@dataclass(frozen=True)
class TauUnsigned(WindowRecoder):
    """Digits 0 and 1, as in Algorithm 2 of Hanser and Wagner. Every element has just one."""

    name = "tau-unsigned"

    @property
    def width(self) -> int:
        return 1


RECODERS = [TauUnsigned]
