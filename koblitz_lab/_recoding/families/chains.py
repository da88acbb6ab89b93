"""Chains in the bases 2 and 3."""

from dataclasses import dataclass
from typing import Any

from koblitz_lab._checks import brief
from koblitz_lab._native.recoders import least_chain
from koblitz_lab._recoding.expansion import Expansion
from koblitz_lab._recoding.recoder import Recoder, Setting

_MOST_BITS = 2**13


@dataclass(frozen=True)
class DoubleBaseChain(Recoder):
    """The fewest terms ±2^a 3^b, each of which divides the next, by dynamic programming.

    Time and memory grow with the square of the scalar's length. On a curve whose number of points
    is known, a scalar of more than 8,192 bits is first reduced by that number.
    """

    name = "double-base-chain"
    takes_digits = reduces = False

    def recode(self, k: Any, setting: Setting) -> Expansion:
        if setting.curve and type(k) is int and k.bit_length() > _MOST_BITS:
            k = k % period if (period := setting.curve.known_period(in_subgroup=False)) else k
        return super().recode(k, setting)

    def expand(self, k: int) -> Expansion:
        if k.bit_length() > _MOST_BITS:
            raise ValueError(f"the limit for {self.name} is {_MOST_BITS} bits, got {brief(k)}")
        sign = -1 if k < 0 else 1
        terms = [(sign * digit, (a, b)) for digit, a, b in least_chain(abs(k))]
        return Expansion._trusted((2, 3), terms)


RECODERS = [DoubleBaseChain]
