"""Pippenger's bucket method, which is a recoder with an evaluation of its own."""

from collections.abc import Sequence
from dataclasses import dataclass

from koblitz_lab._algebra.tau_digits import MAX_WIDTH
from koblitz_lab._native.recoders import NativeRecoder
from koblitz_lab._plans.buckets import AFFINE_BUCKETS
from koblitz_lab._plans.planner import Native
from koblitz_lab._plugins import settle
from koblitz_lab._recoding.families.binary import IntegerRecoder
from koblitz_lab._recoding.recoder import Recoder, Setting, checked_width
from koblitz_lab._recoding.transducer import Move, Transducer

# In products: a term's affine addition, and a bucket's two in the running sums, less one saved.
_TERM_COST, _BUCKET_COST = 6, 21
_MOST_EXACT_WIDTH = 8


@dataclass(frozen=True)
class Pippenger(IntegerRecoder):
    """Signed radix 2^w in buckets. The digits lie above −2^(w−1), and go up to 2^(w−1).

    By default w makes the least work for the number of scalars.
    """

    name = "pippenger"
    evaluation = AFFINE_BUCKETS

    w: int | None = None

    def __post_init__(self) -> None:
        if self.w is not None:
            settle(self, w=checked_width(self.w))

    def dealt(self, scalars: int) -> Sequence[Recoder]:
        return [Pippenger(self._width(scalars))] * scalars

    def native(self, setting: Setting) -> Native:
        width = self._width(1)
        return Native(
            NativeRecoder("signed_radix", options=(width,)), range(1, 2 ** (width - 1) + 1)
        )

    def transducer(self, mu: int) -> Transducer:
        """A state is the length of the open window, and its value with the carry."""
        if (width := self._width(1)) > _MOST_EXACT_WIDTH:
            raise ValueError(
                f"above w={_MOST_EXACT_WIDTH}, {self.name} has too many states; its density is"
                " (1 − 2^−w)/w"
            )

        def closed(value: int) -> tuple[int, list[int]]:
            carry = int(value > 2 ** (width - 1))
            return carry, [value - (carry << width), *[0] * (width - 1)]

        def step(state: tuple[int, int], bit: int) -> Move:
            length, value = state[0] + 1, state[1] + (bit << state[0])
            if length < width:
                return (length, value), ()
            carry, digits = closed(value)
            return (0, carry), tuple(digits)

        return Transducer(step, (0, 0), finish=lambda state: [state[1]])

    def _width(self, scalars: int) -> int:
        def cost(width: int) -> float:
            return (_TERM_COST * scalars + (_BUCKET_COST << width - 1)) / width

        return self.w or min(range(2, MAX_WIDTH + 1), key=cost)


RECODERS = [Pippenger]
